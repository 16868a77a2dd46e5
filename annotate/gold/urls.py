from django.urls import path

from annotate.gold import api, review_api, review_views, views

_API = "api/v1/projects/<str:slug>"
_REVIEW = "projects/<str:slug>/review"

urlpatterns = [
    path("projects/<str:slug>/logs/<int:log_id>/results/", views.log_results, name="log-results"),
    path(f"{_REVIEW}/", review_views.review_queue, name="review"),
    path(f"{_REVIEW}/merge/", review_views.merge_project, name="merge-project"),
    path(f"{_REVIEW}/<int:log_id>/", review_views.review_log, name="review-log"),
    path(f"{_REVIEW}/<int:log_id>/<int:step>/", review_views.review_step, name="review-step"),
    path(f"{_API}/results/<path:log_id>/", api.LogResults.as_view(), name="api-results"),
    path(f"{_API}/score/", api.Score.as_view(), name="api-score"),
    path(f"{_API}/review/", review_api.ReviewQueue.as_view(), name="api-review"),
    path(
        f"{_API}/review/logs/<path:log_id>/",
        review_api.ReviewOfLog.as_view(),
        name="api-review-log",
    ),
    path(f"{_API}/review/approve/", review_api.Approve.as_view(), name="api-approve"),
    path(f"{_API}/review/unapprove/", review_api.Unapprove.as_view(), name="api-unapprove"),
    path(f"{_API}/review/edit/", review_api.Edit.as_view(), name="api-edit-text"),
    path(f"{_API}/review/choose/", review_api.Choose.as_view(), name="api-choose-text"),
    path(f"{_API}/review/merge-again/", review_api.MergeAgain.as_view(), name="api-merge-again"),
    path(f"{_API}/review/comment/", review_api.AddComment.as_view(), name="api-comment"),
    path(f"{_API}/review/merge/", review_api.ProjectMerge.as_view(), name="api-merge-project"),
]
