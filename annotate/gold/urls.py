from django.urls import path

from annotate.gold import api, views

_API = "api/v1/projects/<str:slug>"

urlpatterns = [
    path("projects/<str:slug>/results/", views.project_results, name="results"),
    path("projects/<str:slug>/logs/<int:log_id>/results/", views.log_results, name="log-results"),
    path("projects/<str:slug>/exports/", views.start_export, name="exports"),
    path("projects/<str:slug>/exports/<int:export_id>/", views.export, name="export"),
    path("projects/<str:slug>/exports/<int:export_id>/file/", views.download, name="export-file"),
    path(f"{_API}/agreement/", api.ProjectAgreement.as_view(), name="api-agreement"),
    path(f"{_API}/results/<path:log_id>/", api.LogResults.as_view(), name="api-results"),
    path(f"{_API}/score/", api.Score.as_view(), name="api-score"),
    path(f"{_API}/exports/", api.Exports.as_view(), name="api-exports"),
    path(f"{_API}/exports/<int:export_id>/", api.OneExport.as_view(), name="api-export"),
    path(f"{_API}/exports/<int:export_id>/file/", api.ExportFile.as_view(), name="api-export-file"),
]
