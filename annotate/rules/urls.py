from django.urls import path

from annotate.rules import api, views

_PAGE = "projects/<str:slug>/rules"
_API = "api/v1/projects/<str:slug>/rules"
_ONE = "<int:rule_id>"

urlpatterns = [
    path(f"{_PAGE}/", views.rule_list, name="rules"),
    path(f"{_PAGE}/new/", views.new, name="new-rule"),
    path(f"{_PAGE}/file/", views.download, name="rules-file"),
    path(f"{_PAGE}/{_ONE}/", views.one_rule, name="rule"),
    path(f"{_PAGE}/{_ONE}/edit/", views.edit, name="edit-rule"),
    path(f"{_PAGE}/{_ONE}/reveal/", views.reveal, name="reveal-rule"),
    path(f"{_PAGE}/{_ONE}/switch/", views.switch, name="switch-rule"),
    path(f"{_PAGE}/{_ONE}/delete/", views.delete, name="delete-rule"),
    path(f"{_PAGE}/{_ONE}/file/", views.download, name="rule-file"),
    path(f"{_API}/", api.Rules.as_view(), name="api-rules"),
    path(f"{_API}/file/", api.File.as_view(), name="api-rules-file"),
    path(f"{_API}/{_ONE}/", api.OneRule.as_view(), name="api-rule"),
    path(f"{_API}/{_ONE}/switch/", api.Switch.as_view(), name="api-switch-rule"),
    path(f"{_API}/{_ONE}/trial/", api.Trial.as_view(), name="api-rule-trial"),
]
