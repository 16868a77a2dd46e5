from django.urls import path

from annotate.logs import api, views

urlpatterns = [
    path("projects/<str:slug>/logs/", views.log_list, name="logs"),
    path("projects/<str:slug>/imports/", views.upload, name="imports"),
    path("projects/<str:slug>/imports/<int:import_id>/", views.import_report, name="import"),
    path(
        "projects/<str:slug>/imports/<int:import_id>/undo/", views.undo_import, name="undo-import"
    ),
    path("api/v1/projects/<str:slug>/logs/", api.Logs.as_view(), name="api-logs"),
    path("api/v1/projects/<str:slug>/progress/", api.Progress.as_view(), name="api-progress"),
    path("api/v1/projects/<str:slug>/imports/", api.Imports.as_view(), name="api-imports"),
    path(
        "api/v1/projects/<str:slug>/imports/<int:import_id>/",
        api.OneImport.as_view(),
        name="api-import",
    ),
]
