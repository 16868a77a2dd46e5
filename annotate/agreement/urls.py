from django.urls import path

from annotate.agreement import api, views

_API = "api/v1/projects/<str:slug>"

urlpatterns = [
    path("projects/<str:slug>/results/", views.project_results, name="results"),
    path(f"{_API}/agreement/", api.ProjectAgreement.as_view(), name="api-agreement"),
]
