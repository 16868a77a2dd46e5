from django.urls import path

from annotate.diagnosis import api, views

_PAGE = "projects/<str:slug>"
_API = "api/v1/projects/<str:slug>/runs/<int:run_id>"
_ONE = "runs/<int:run_id>/diagnoses/<int:log_id>"

urlpatterns = [
    path(f"{_PAGE}/{_ONE}/", views.diagnosis, name="diagnosis"),
    path(f"{_PAGE}/{_ONE}/file/", views.diagnosis_file, name="diagnosis-file"),
    path(f"{_PAGE}/logs/<int:log_id>/diagnose/", views.diagnose_log, name="diagnose-log"),
    path(f"{_API}/diagnoses/<path:log_id>/", api.DiagnosisOfLog.as_view(), name="api-diagnosis"),
    path(
        f"{_API}/diagnosis-files/<path:log_id>/",
        api.DiagnosisFile.as_view(),
        name="api-diagnosis-file",
    ),
]
