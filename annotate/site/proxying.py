"""Makes a request look as it did before it passed the operator's proxy."""

from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.http.request import split_domain_port, validate_host

from annotate.site import health


def as_sent(application: WSGIApplication) -> WSGIApplication:
    public = urlsplit(settings.PUBLIC_URL)

    def restored(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # Safe to believe from anyone: it can only get its sender a redirect.
        came_plain = environ.get("HTTP_X_FORWARDED_PROTO") == "http"
        for name in [name for name in environ if name.startswith("HTTP_X_FORWARDED_")]:
            del environ[name]
        environ.pop("HTTP_FORWARDED", None)
        if environ["PATH_INFO"] == health.PATH:
            environ["HTTP_HOST"] = "localhost"  # a load balancer asks by the machine's address
        elif public.scheme == "https":
            environ["wsgi.url_scheme"] = "http" if came_plain else "https"
            # Many proxies put our address in its place, or drop the port. Links are built on it.
            host, _ = split_domain_port(environ.get("HTTP_HOST", ""))
            if validate_host(host, settings.ALLOWED_HOSTS):
                environ["HTTP_HOST"] = public.netloc
        return application(environ, start_response)

    return restored
