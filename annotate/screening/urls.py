from django.urls import path

from annotate.screening import key_api, key_views, own_api, own_views, review_api, review_views

_OWN = "projects/<str:slug>/my-screening"
_BOARD = "projects/<str:slug>/screening"
_CANDIDATE = f"{_BOARD}/candidates/<int:member_id>"
_TRIAL = f"{_BOARD}/trials/<int:trial_id>"

_API = [
    (_OWN, own_api.Standing, "own-screening"),
    (f"{_OWN}/interview", own_api.BeginInterview, "own-interview"),
    (f"{_OWN}/interview/answers/<int:number>", own_api.Answer, "own-answer"),
    (f"{_OWN}/interview/submit", own_api.SubmitInterview, "own-interview-submit"),
    (f"{_OWN}/trials", own_api.StartTrial, "own-trials"),
    (f"{_OWN}/trials/<int:trial_id>", own_api.OwnTrial, "own-trial"),
    (_BOARD, review_api.Board, "screening"),
    (f"{_BOARD}/settings", review_api.Settings, "screening-settings"),
    (f"{_BOARD}/logs", key_api.Logs, "screening-logs"),
    (f"{_BOARD}/synthetic", key_api.Synthetic, "screening-synthetic"),
    (f"{_BOARD}/keys/<path:log_id>", key_api.OneKey, "screening-key"),
    (_CANDIDATE, review_api.OneCandidate, "candidate"),
    (f"{_CANDIDATE}/interview", review_api.BeginInterview, "interview"),
    (f"{_CANDIDATE}/interview/notes/<int:number>", review_api.Notes, "interview-notes"),
    (f"{_CANDIDATE}/interview/decision", review_api.DecideInterview, "interview-decision"),
    (f"{_CANDIDATE}/waivers", review_api.Waivers, "waivers"),
    (f"{_CANDIDATE}/reopen", review_api.Reopen, "candidate-reopen"),
    (_TRIAL, review_api.OneTrial, "trial"),
    (f"{_TRIAL}/accepted", review_api.Accepted, "trial-accepted"),
    (f"{_TRIAL}/decision", review_api.DecideTrial, "trial-decision"),
]

urlpatterns = [
    path(f"{_OWN}/", own_views.own_screening, name="own-screening"),
    path(f"{_OWN}/interview/", own_views.own_interview, name="own-interview"),
    path(f"{_OWN}/trials/<int:trial_id>/", own_views.own_trial, name="own-trial"),
    path(f"{_BOARD}/", review_views.candidates, name="screening"),
    path(f"{_BOARD}/settings/", review_views.plan, name="screening-settings"),
    path(f"{_BOARD}/logs/", key_views.log_list, name="screening-logs"),
    path(f"{_BOARD}/synthetic/", key_views.add_synthetic, name="screening-synthetic"),
    path(f"{_BOARD}/logs/<int:log_id>/", key_views.key_page, name="screening-key"),
    path(f"{_CANDIDATE}/", review_views.candidate, name="candidate"),
    path(f"{_TRIAL}/", review_views.trial, name="trial"),
    *(path(f"api/v1/{route}/", view.as_view(), name=f"api-{name}") for route, view, name in _API),
]
