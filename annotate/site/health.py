"""Whether this server can do its work."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from annotate.jobs import workers


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    checks = {"database": _database_answers()}
    if not settings.REDIS_URL:
        # The web server would go on answering if a worker thread beside it died.
        checks["workers"] = workers.running_here()
    healthy = all(checks.values())
    return JsonResponse({"ok": healthy, **checks}, status=200 if healthy else 503)


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return False
    return True
