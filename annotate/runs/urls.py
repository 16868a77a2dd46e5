from django.urls import path

from annotate.runs import views

urlpatterns = [
    path("projects/<str:slug>/runs/", views.runs, name="runs"),
    path("projects/<str:slug>/runs/<int:run_id>/", views.run, name="run"),
]
