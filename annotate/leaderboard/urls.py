from django.urls import path

from annotate.leaderboard import api, views

_PAGE = "projects/<str:slug>/leaderboard/"
_FILE = "scores.<slug:suffix>"

urlpatterns = [
    path(_PAGE, views.leaderboard, name="leaderboard"),
    path(f"{_PAGE}{_FILE}", views.download, name="leaderboard-file"),
    path(f"api/v1/{_PAGE}", api.ProjectLeaderboard.as_view(), name="api-leaderboard"),
    path(f"api/v1/{_PAGE}{_FILE}", api.LeaderboardFile.as_view(), name="api-leaderboard-file"),
]
