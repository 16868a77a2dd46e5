from django.urls import path

from annotate.agreement import api, views

_PAGE = "projects/<str:slug>/results"
_API = "api/v1/projects/<str:slug>/agreement"
_PICTURE = "pictures/<slug:picture>.<slug:kind>"
_PAIR = "pairs/<slug:first>/<slug:second>/"

urlpatterns = [
    path(f"{_PAGE}/", views.project_results, name="results"),
    path(f"{_PAGE}/{_PICTURE}", views.picture, name="agreement-picture"),
    path(f"{_PAGE}/{_PAIR}", views.pair, name="agreement-pair"),
    path(f"{_API}/", api.ProjectAgreement.as_view(), name="api-agreement"),
    path(f"{_API}/{_PICTURE}", api.Picture.as_view(), name="api-agreement-picture"),
    path(f"{_API}/{_PAIR}", api.PairDifferences.as_view(), name="api-agreement-pair"),
]
