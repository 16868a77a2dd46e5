"""Turns whatever went wrong into a plain page or one shape of JSON."""

import sys
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.log import log_response
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotate.jobs import outages
from annotate.refusals import Forbidden, NotFound, Refusal
from attribution.formats import clean_text


class _Broken(Refusal):
    status = 500
    code = "server_error"


class _Unavailable(Refusal):
    status = 503
    code = "unavailable"


_RETRY_SECONDS = 5
_TITLES = {
    403: "Not allowed",
    404: "Not found",
    500: "Something went wrong",
    503: "Not available just now",
}


def _body(refusal: Refusal) -> dict[str, Any]:
    return {"detail": refusal.message, "code": refusal.code, **refusal.facts}


def _headers(refusal: Refusal) -> dict[str, str]:
    return {"Retry-After": str(_RETRY_SECONDS)} if refusal.status == 503 else {}


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    status, headers = refusal.status, _headers(refusal)
    if request.path.startswith("/api/"):
        return JsonResponse(_body(refusal), status=status, headers=headers)
    # Rendered without the request, so that it works when the database or session is the fault.
    context = {"title": _TITLES.get(refusal.status, "That did not work"), "text": refusal.message}
    return HttpResponse(
        render_to_string("site/error.html", context), status=status, headers=headers
    )


def api_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RecursionError):
        error = Refusal("The request's JSON is nested too deeply.")
    if isinstance(error, Refusal):
        return Response(_body(error), status=error.status, headers=_headers(error))
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, ValidationError):
        fields = _storable(response.data)
        detail = " ".join(f"{name}: {_flatten(causes)}" for name, causes in fields.items())
        response.data = {"detail": detail, "code": "invalid", "fields": fields}
    else:
        code = error.default_code if isinstance(error, APIException) else "not_found"
        response.data = {"detail": clean_text(response.data["detail"]), "code": code}
    return response


def _storable(causes: Any) -> Any:
    """A message may echo input that cannot be encoded."""
    if isinstance(causes, dict):
        return {name: _storable(inner) for name, inner in causes.items()}
    return list(map(_storable, causes)) if isinstance(causes, list) else clean_text(causes)


def _flatten(causes: Any) -> str:
    if isinstance(causes, dict):
        return " ".join(f"{name}: {_flatten(inner)}" for name, inner in causes.items())
    return " ".join(map(_flatten, causes)) if isinstance(causes, list) else str(causes)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    causes: dict[type[Exception], str] = {
        DisallowedHost: "This server does not answer to that address. "
        "Its operator can set RASHOMON_PUBLIC_URL to it.",
        TooManyFilesSent: f"An upload holds at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} "
        "files. Put them in a zip.",
        RequestDataTooBig: "The request is too large.",
    }
    return refuse(request, Refusal(causes.get(type(exception), "The request could not be read.")))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Forbidden("You may not do this."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    hint = "" if request.path.endswith("/") else " Addresses here end with a slash."
    return refuse(request, NotFound(f"There is nothing at this address.{hint}"))


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls it while it handles the error, whether a view or a middleware raised that."""
    if cause := outages.cause_of(sys.exception()):
        response = refuse(request, _Unavailable(f"{cause}. Try again in a moment."))
        # One line, in place of the traceback that Django would log for every request.
        log_response("%s (%r)", cause, sys.exception(), response=response, request=request)
        return response
    return refuse(request, _Broken("The fault is ours, and it is in the server's log. Try again."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        "The form was out of date, so nothing was changed. Go back, reload and send it again. "
        "If this keeps happening, allow cookies, or ask the operator to check RASHOMON_PUBLIC_URL."
    )
    return refuse(request, Forbidden(message))
