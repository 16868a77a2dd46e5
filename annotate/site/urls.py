from django.conf import settings
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from annotate.labeling.urls import saving
from annotate.site import demo, health

urlpatterns = [
    saving,
    path("", include("annotate.projects.urls")),
    path("", include("annotate.accounts.urls")),
    path("", include("annotate.logs.urls")),
    path("", include("annotate.labeling.urls")),
    path("", include("annotate.tracing.urls")),
    path("", include("annotate.gold.urls")),
    path("", include("annotate.agreement.urls")),
    path("", include("annotate.screening.urls")),
    path("", include("annotate.releases.urls")),
    path("", include("annotate.runs.urls")),
    path("", include("annotate.rules.urls")),
    path("", include("annotate.launching.urls")),
    path("", include("annotate.judging.urls")),
    path("", include("annotate.leaderboard.urls")),
    path("", include("annotate.comparison.urls")),
    path("", include("annotate.diagnosis.urls")),
    path("", include("annotate.prelabeling.urls")),
    path("", include("annotate.oversight.urls")),
    path("", include("annotate.operations.urls")),
    path("healthz", health.healthz, name="healthz"),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="api-schema"),
]
if settings.DEMO:
    urlpatterns.append(path("accounts/visit/", demo.visit, name="visit"))

handler400 = "annotate.site.errors.bad_request"
handler403 = "annotate.site.errors.forbidden"
handler404 = "annotate.site.errors.not_found"
handler500 = "annotate.site.errors.server_error"
