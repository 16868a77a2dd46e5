from django.urls import path

from annotate.oversight import api, views

_PAGES = "projects/<str:slug>/dashboard"
_API = "api/v1/projects/<str:slug>"
_ONE = f"{_API}/submitted-annotations/<int:annotation_id>"

urlpatterns = [
    path(f"{_PAGES}/", views.dashboard, name="dashboard"),
    path(f"{_PAGES}/annotators/", views.annotator_list, name="annotators"),
    path(f"{_PAGES}/annotators/<int:member_id>/", views.annotator, name="annotator"),
    path(f"{_PAGES}/annotations/", views.annotation_list, name="submitted"),
    path(
        f"{_PAGES}/annotations/<int:annotation_id>/",
        views.review_annotation,
        name="review-annotation",
    ),
    path(f"{_PAGES}/returns/", views.return_list, name="returns"),
    path(f"{_PAGES}/timesheet/", views.timesheet, name="timesheet"),
    path("projects/<str:slug>/work/timesheet/", views.own_timesheet, name="own-timesheet"),
    path(f"{_API}/dashboard/", api.ProjectDashboard.as_view(), name="api-dashboard"),
    path(f"{_API}/annotators/", api.Annotators.as_view(), name="api-annotators"),
    path(f"{_API}/annotators/<int:member_id>/", api.OneAnnotator.as_view(), name="api-annotator"),
    path(f"{_API}/submitted-annotations/", api.Submitted.as_view(), name="api-submitted"),
    path(f"{_ONE}/", api.Review.as_view(), name="api-review-annotation"),
    path(f"{_ONE}/return/", api.ReturnAnnotation.as_view(), name="api-return-annotation"),
    path(f"{_API}/returns/", api.Returns.as_view(), name="api-returns"),
    path(f"{_API}/timesheet/", api.Timesheet.as_view(), name="api-timesheet"),
    path(f"{_API}/my-timesheet/", api.OwnTimesheet.as_view(), name="api-own-timesheet"),
]
