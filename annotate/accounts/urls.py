from django.contrib.auth.views import LogoutView
from django.urls import path

from annotate.accounts import api, invitation_api, invitation_views, reset_views, sso_views, views

_INVITATIONS = "projects/<str:slug>/invitations/"
_INVITATION = f"{_INVITATIONS}<int:invitation_id>/"
_RESET_LINK = "projects/<str:slug>/members/<int:member_id>/reset-link/"

urlpatterns = [
    path("accounts/", views.account, name="account"),
    path("accounts/login/", views.SignIn.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", views.ChangePassword.as_view(), name="password"),
    path("accounts/setup/<str:token>/", views.set_up, name="first-admin"),
    path("accounts/tokens/", views.new_token, name="new-token"),
    path("accounts/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("accounts/reset/", reset_views.forgotten, name="forgotten"),
    path("accounts/reset/<str:token>/", reset_views.reset, name="reset"),
    path("accounts/join/<str:token>/", invitation_views.join, name="join"),
    path("accounts/sso/", sso_views.sign_in, name="sso"),
    path("accounts/sso/callback/", sso_views.callback, name="sso-callback"),
    path("accounts/sso/connect/", sso_views.connect, name="sso-connect"),
    path("accounts/sso/disconnect/", sso_views.disconnect, name="sso-disconnect"),
    path(_INVITATIONS, invitation_views.invitation_list, name="invitations"),
    path(_INVITATION, invitation_views.change_invitation, name="invitation"),
    path(_RESET_LINK, reset_views.issue_link, name="reset-link"),
    path("api/v1/account/", api.Account.as_view(), name="api-account"),
    path("api/v1/account/sso/", api.SingleSignOn.as_view(), name="api-sso"),
    path("api/v1/account/tokens/", api.Tokens.as_view(), name="api-tokens"),
    path("api/v1/account/tokens/<int:token_id>/", api.OneToken.as_view(), name="api-token"),
    path("api/v1/resets/", api.Forgotten.as_view(), name="api-forgotten"),
    path("api/v1/resets/<str:token>/", api.Reset.as_view(), name="api-reset"),
    path("api/v1/invitations/<str:token>/", invitation_api.Join.as_view(), name="api-join"),
    path(f"api/v1/{_INVITATIONS}", invitation_api.Invitations.as_view(), name="api-invitations"),
    path(f"api/v1/{_INVITATION}", invitation_api.OneInvitation.as_view(), name="api-invitation"),
    path(f"api/v1/{_INVITATION}renew/", invitation_api.Renew.as_view(), name="api-renew"),
    path(f"api/v1/{_RESET_LINK}", api.IssueResetLink.as_view(), name="api-reset-link"),
]
