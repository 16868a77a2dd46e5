"""What holds for every response."""

import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.middleware.common import CommonMiddleware
from django.utils.deprecation import MiddlewareMixin

from annotate.jobs import log_fields
from annotate.refusals import Refusal
from annotate.site.errors import refuse
from annotate.site.inlining import allowed_inline
from annotate.site.log_lines import request_fields

Handler = Callable[[HttpRequest], HttpResponse]

_POLICY = (
    "default-src {}; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

logger = logging.getLogger("annotate.requests")


def logged(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with log_fields.about(**request_fields(request)):
            began = time.monotonic()
            response = get_response(request)
            status = {"status_code": response.status_code}
            logger.info("Answered in %.0f ms", (time.monotonic() - began) * 1000, extra=status)
        return response

    return middleware


def private_pages(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Logs hold whatever an agent met on the web, so pages may load nothing from elsewhere.
        sources = " ".join(["'self'", *allowed_inline(request)])
        response.setdefault("Content-Security-Policy", _POLICY.format(sources))
        # The next person at the same browser must not find marks under the back button.
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


class AppendSlash(CommonMiddleware):
    def should_redirect_with_slash(self, request: HttpRequest) -> bool:
        # A program would follow the redirect without its body, or take it for success.
        return not request.path.startswith("/api/") and super().should_redirect_with_slash(request)


class RefusalPages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refuse(request, error) if isinstance(error, Refusal) else None
