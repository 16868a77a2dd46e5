from django.contrib.auth.views import LogoutView
from django.urls import path

from annotate.accounts import views

urlpatterns = [
    path("accounts/login/", views.SignIn.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", views.ChangePassword.as_view(), name="password"),
    path("accounts/setup/<str:token>/", views.set_up, name="first-admin"),
]
