from django.urls import path

from annotate.releases import api, views

_API = "api/v1/projects/<str:slug>"

urlpatterns = [
    path("projects/<str:slug>/exports/", views.start_export, name="exports"),
    path("projects/<str:slug>/exports/<int:export_id>/", views.export, name="export"),
    path("projects/<str:slug>/exports/<int:export_id>/file/", views.download, name="export-file"),
    path(f"{_API}/exports/", api.Exports.as_view(), name="api-exports"),
    path(f"{_API}/exports/<int:export_id>/", api.OneExport.as_view(), name="api-export"),
    path(f"{_API}/exports/<int:export_id>/file/", api.ExportFile.as_view(), name="api-export-file"),
]
