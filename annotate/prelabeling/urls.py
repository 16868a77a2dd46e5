from django.urls import path

from annotate.prelabeling import api, views

_PAGE = "projects/<str:slug>/runs/<int:run_id>/labels/"
_API = f"api/v1/{_PAGE}"

urlpatterns = [
    path(_PAGE, views.labels, name="model-labels"),
    path(f"{_PAGE}file/", views.download, name="model-labels-file"),
    path(f"{_PAGE}front/", views.pick, name="model-labels-front"),
    path(_API, api.Labels.as_view(), name="api-model-labels"),
    path(f"{_API}file/", api.LabelsFile.as_view(), name="api-model-labels-file"),
    path(f"{_API}front/", api.Front.as_view(), name="api-model-labels-front"),
]
