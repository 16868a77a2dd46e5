from django.urls import path

from annotate.labeling import api, reader_views, steering_api, steering_views, views

_PROJECT = "api/v1/projects/<str:slug>"
_LOG = "projects/<str:slug>/logs/<int:log_id>"
_MEMBER = "<str:slug>/members/<int:member_id>"
_ANNOTATION = "api/v1/annotations/<int:id>"

saving = path(f"{_ANNOTATION}/marks/<str:step>/", api.OneMark.as_view(), name="api-mark")
"""The most frequent request, so the site tries it before every other route."""

urlpatterns = [
    path("projects/<str:slug>/", views.home, name="project"),
    path("projects/<str:slug>/next/", views.next_log, name="next"),
    path("projects/<str:slug>/work/", views.own_work, name="work"),
    path("projects/<str:slug>/work/<int:annotation_id>/", views.workspace, name="workspace"),
    path("projects/<str:slug>/logs/<int:log_id>/", views.read_log, name="log"),
    path("projects/<str:slug>/logs/<int:log_id>/steps/", views.steps, name="steps"),
    path(f"{_LOG}/timeline/", reader_views.timeline, name="log-timeline"),
    path(f"{_LOG}/flow/", reader_views.flow, name="log-flow"),
    path(f"{_LOG}/given/", reader_views.given, name="log-given"),
    path("projects/<str:slug>/assignment/", steering_views.assignment, name="assignment"),
    path(f"projects/{_MEMBER}/release/", steering_views.release, name="release"),
    path(f"projects/{_MEMBER}/left-out/", steering_views.leave_out, name="leave-out"),
    path(
        f"api/v1/projects/{_MEMBER}/left-out/", steering_api.Labels.as_view(), name="api-leave-out"
    ),
    path(f"{_PROJECT}/assignment/", steering_api.Assignment.as_view(), name="api-assignment"),
    path(f"{_PROJECT}/assignment/assign/", steering_api.Assign.as_view(), name="api-assign"),
    path(f"{_PROJECT}/assignment/release/", steering_api.Release.as_view(), name="api-release"),
    path(f"{_PROJECT}/next/", api.Next.as_view(), name="api-next"),
    path(f"{_PROJECT}/annotations/", api.OwnWork.as_view(), name="api-work"),
    path(f"{_PROJECT}/logs/<path:log_id>/", api.OneLog.as_view(), name="api-log"),
    path(f"{_ANNOTATION}/", api.OneAnnotation.as_view(), name="api-annotation"),
    path(f"{_ANNOTATION}/history/", api.History.as_view(), name="api-history"),
    path(f"{_ANNOTATION}/submit/", api.Submit.as_view(), name="api-submit"),
    path(f"{_ANNOTATION}/skip/", api.Skip.as_view(), name="api-skip"),
    path(f"{_ANNOTATION}/revise/", api.Revise.as_view(), name="api-revise"),
    path(f"{_ANNOTATION}/activity/", api.Activity.as_view(), name="api-activity"),
]
