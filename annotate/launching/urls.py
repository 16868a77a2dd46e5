from django.urls import path

from annotate.launching import api, views

_PAGE = "projects/<str:slug>"
_API = "api/v1/projects/<str:slug>"
_CALLS = "runs/<int:run_id>/calls"

urlpatterns = [
    path(f"{_PAGE}/new-run/", views.new_run, name="new-run"),
    path(f"{_PAGE}/{_CALLS}/", views.calls, name="run-calls"),
    path(f"{_PAGE}/{_CALLS}/failed/<int:log_id>/", views.replies, name="run-replies"),
    path(f"{_PAGE}/runs/<int:run_id>/weights/", views.weights, name="run-weights"),
    path(f"{_API}/runs/<int:run_id>/weights/", api.Weights.as_view(), name="api-run-weights"),
    path(f"{_API}/new-run/", api.NewRun.as_view(), name="api-new-run"),
    path(f"{_API}/new-run/estimate/", api.RunEstimate.as_view(), name="api-run-estimate"),
    path(f"{_API}/{_CALLS}/", api.Calls.as_view(), name="api-run-calls"),
    path(f"{_API}/{_CALLS}/cancel/", api.Cancel.as_view(), name="api-run-cancel"),
    path(f"{_API}/{_CALLS}/resume/", api.Resume.as_view(), name="api-run-resume"),
    path(f"{_API}/{_CALLS}/retry/", api.Retry.as_view(), name="api-run-retry"),
    path(f"{_API}/{_CALLS}/failed/", api.Failures.as_view(), name="api-run-failures"),
    path(
        f"{_API}/{_CALLS}/failed/<path:log_id>/replies/",
        api.Replies.as_view(),
        name="api-run-replies",
    ),
]
