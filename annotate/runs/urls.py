from django.urls import path

from annotate.runs import api, views

_PAGE = "projects/<str:slug>"
_API = "api/v1/projects/<str:slug>"
_ONE = "runs/<int:run_id>"

urlpatterns = [
    path(f"{_PAGE}/runs/", views.run_list, name="runs"),
    path(f"{_PAGE}/bring-run/", views.bring, name="bring-run"),
    path(f"{_PAGE}/{_ONE}/", views.one_run, name="run"),
    path(f"{_PAGE}/{_ONE}/accept/", views.accept, name="accept-run"),
    path(f"{_PAGE}/{_ONE}/read-again/", views.read_again, name="read-run-again"),
    path(f"{_PAGE}/{_ONE}/delete/", views.delete, name="delete-run"),
    path(f"{_PAGE}/{_ONE}/predictions/", views.predictions, name="run-predictions"),
    path(f"{_API}/runs/", api.Runs.as_view(), name="api-runs"),
    path(f"{_API}/ensembles/", api.Ensembles.as_view(), name="api-ensembles"),
    path(f"{_API}/{_ONE}/", api.OneRun.as_view(), name="api-run"),
    path(f"{_API}/{_ONE}/accept/", api.Acceptance.as_view(), name="api-accept-run"),
    path(f"{_API}/{_ONE}/predictions/", api.Predictions.as_view(), name="api-run-predictions"),
]
