from django.urls import path

from annotate.projects import api, guideline_views, views

urlpatterns = [
    path("", views.project_list, name="projects"),
    path("new-project/", views.new_project, name="new-project"),
    path("projects/<str:slug>/settings/", views.project_settings, name="settings"),
    path("projects/<str:slug>/members/", views.member_list, name="members"),
    path("projects/<str:slug>/members/<int:member_id>/", views.change_member, name="member"),
    path("projects/<str:slug>/guidelines/", guideline_views.news, name="guidelines-news"),
    path(
        "projects/<str:slug>/guidelines/<int:number>/", guideline_views.version, name="guidelines"
    ),
    path("api/v1/projects/", api.Projects.as_view(), name="api-projects"),
    path("api/v1/projects/<str:slug>/", api.OneProject.as_view(), name="api-project"),
    path("api/v1/projects/<str:slug>/members/", api.Members.as_view(), name="api-members"),
    path(
        "api/v1/projects/<str:slug>/members/<int:member_id>/",
        api.OneMember.as_view(),
        name="api-member",
    ),
]
