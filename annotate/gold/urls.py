from django.urls import path

from annotate.gold import api, views

_API = "api/v1/projects/<str:slug>"

urlpatterns = [
    path("projects/<str:slug>/logs/<int:log_id>/results/", views.log_results, name="log-results"),
    path(f"{_API}/results/<path:log_id>/", api.LogResults.as_view(), name="api-results"),
    path(f"{_API}/score/", api.Score.as_view(), name="api-score"),
]
