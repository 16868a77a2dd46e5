from django.urls import path

from annotate.judging import api, views

_PAGE = "projects/<str:slug>/runs/<int:run_id>/judge/"
_API = f"api/v1/{_PAGE}"

urlpatterns = [
    path(_PAGE, views.judge, name="judge"),
    path(f"{_PAGE}cancel/", views.cancel, name="judge-cancel"),
    path(f"{_PAGE}verdicts/", views.steps, name="judge-verdicts"),
    path(_API, api.Judge.as_view(), name="api-judge"),
    path(f"{_API}estimate/", api.Estimate.as_view(), name="api-judge-estimate"),
    path(f"{_API}cancel/", api.Cancel.as_view(), name="api-judge-cancel"),
    path(f"{_API}verdicts/", api.Verdicts.as_view(), name="api-judge-verdicts"),
]
