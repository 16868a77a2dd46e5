from django.urls import path

from annotate.releases import api, export_api, export_views, shared_views, views

_PAGE = "projects/<str:slug>"
_API = "api/v1/projects/<str:slug>"
_ONE = "releases/<str:name>"
_EXPORT = "exports/<int:export_id>"

urlpatterns = [
    path(f"{_PAGE}/exports/", export_views.start_export, name="exports"),
    path(f"{_PAGE}/{_EXPORT}/", export_views.export, name="export"),
    path(f"{_PAGE}/{_EXPORT}/file/", export_views.download, name="export-file"),
    path(f"{_PAGE}/credits/", views.credits, name="credits"),
    path(f"{_PAGE}/new-release/", views.new_release, name="new-release"),
    path(f"{_PAGE}/releases/", views.release_list, name="releases"),
    path(f"{_PAGE}/{_ONE}/", views.one_release, name="release-page"),
    path(f"{_PAGE}/{_ONE}/files/<str:format>/", views.download, name="release-file"),
    path(f"{_PAGE}/{_ONE}/checksums/", views.checksums, name="release-checksums"),
    path(f"{_PAGE}/{_ONE}/changes/", views.release_changes, name="release-changes"),
    path(f"{_PAGE}/{_ONE}/links/", views.share, name="share"),
    path(f"{_PAGE}/{_ONE}/links/<int:link_id>/", views.revoke, name="revoke-share"),
    path("shared/<str:token>/", shared_views.page, name="shared"),
    path("shared/<str:token>/files/<str:format>/", shared_views.download, name="shared-file"),
    path("shared/<str:token>/checksums/", shared_views.checksums, name="shared-checksums"),
    path(f"{_API}/exports/", export_api.Exports.as_view(), name="api-exports"),
    path(f"{_API}/{_EXPORT}/", export_api.OneExport.as_view(), name="api-export"),
    path(f"{_API}/{_EXPORT}/file/", export_api.ExportFile.as_view(), name="api-export-file"),
    path(f"{_API}/credits/", api.DatasetCredits.as_view(), name="api-credits"),
    path(f"{_API}/readiness/", api.ReleaseReadiness.as_view(), name="api-readiness"),
    path(f"{_API}/releases/", api.Releases.as_view(), name="api-releases"),
    path(f"{_API}/{_ONE}/", api.OneRelease.as_view(), name="api-one-release"),
    path(f"{_API}/{_ONE}/files/", api.ReleaseFiles.as_view(), name="api-release-files"),
    # Not <format>, which the framework would take for the name of a renderer.
    path(f"{_API}/{_ONE}/files/<str:kind>/", api.OneReleaseFile.as_view(), name="api-release-file"),
    path(f"{_API}/{_ONE}/checksums/", api.Checksums.as_view(), name="api-release-checksums"),
    path(f"{_API}/{_ONE}/changes/", api.ChangeTotals.as_view(), name="api-release-changes"),
    path(f"{_API}/{_ONE}/changes/logs/", api.ChangedLogs.as_view(), name="api-changed-logs"),
    path(f"{_API}/{_ONE}/links/", api.Links.as_view(), name="api-links"),
    path(f"{_API}/{_ONE}/links/<int:link_id>/", api.OneLink.as_view(), name="api-link"),
]
