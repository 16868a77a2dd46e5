from django.urls import path

from annotate.comparison import api, views

_PAGE = "projects/<str:slug>"
_API = "api/v1/projects/<str:slug>"

urlpatterns = [
    path(f"{_PAGE}/compare/<int:log_id>/", views.compare_log, name="compare-log"),
    path(f"{_PAGE}/runs/<int:run_id>/people/", views.run_people, name="run-people"),
    path(f"{_PAGE}/runs/<int:run_id>/logs/", views.run_logs, name="run-logs"),
    path(f"{_API}/compare/<path:log_id>/", api.CompareLog.as_view(), name="api-compare-log"),
    path(f"{_API}/runs/<int:run_id>/people/", api.RunPeople.as_view(), name="api-run-people"),
    path(f"{_API}/runs/<int:run_id>/logs/", api.LogsOfRun.as_view(), name="api-run-logs"),
]
