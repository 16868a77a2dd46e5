from django.urls import path

from annotate.projects import api, audit_views, guideline_views, member_views, views

_PAGE = "projects/<str:slug>"
_API = "api/v1/projects/<str:slug>"

urlpatterns = [
    path("", views.project_list, name="projects"),
    path("new-project/", views.new_project, name="new-project"),
    path("audit/", audit_views.site_trail, name="site-audit"),
    path(f"{_PAGE}/settings/", views.project_settings, name="settings"),
    path(f"{_PAGE}/state/", views.set_state, name="project-state"),
    path(f"{_PAGE}/delete/", views.delete_project, name="delete-project"),
    path(f"{_PAGE}/audit/", audit_views.project_trail, name="audit"),
    path(f"{_PAGE}/members/", member_views.member_list, name="members"),
    path(f"{_PAGE}/members/<int:member_id>/", member_views.one_member, name="member"),
    path(f"{_PAGE}/guidelines/", guideline_views.news, name="guidelines-news"),
    path(f"{_PAGE}/guidelines/<int:number>/", guideline_views.version, name="guidelines"),
    path("api/v1/projects/", api.Projects.as_view(), name="api-projects"),
    path("api/v1/audit/", audit_views.SiteTrail.as_view(), name="api-site-audit"),
    path(f"{_API}/", api.OneProject.as_view(), name="api-project"),
    path(f"{_API}/audit/", audit_views.ProjectTrail.as_view(), name="api-audit"),
    path(f"{_API}/guidelines/", api.GuidelineVersions.as_view(), name="api-guidelines"),
    path(f"{_API}/members/", api.Members.as_view(), name="api-members"),
    path(f"{_API}/members/<int:member_id>/", api.OneMember.as_view(), name="api-member"),
]
