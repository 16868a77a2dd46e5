from django.urls import path

from annotate.operations import api, views

_ONE = "api/v1/jobs/<int:job_id>/"

urlpatterns = [
    path("jobs/", views.job_list, name="jobs"),
    path("api/v1/jobs/", api.Jobs.as_view(), name="api-jobs"),
    path(_ONE, api.OneJob.as_view(), name="api-job"),
    path(f"{_ONE}retry/", api.Retry.as_view(), name="api-retry-job"),
    path(f"{_ONE}dismiss/", api.Dismiss.as_view(), name="api-dismiss-job"),
]
