"""The web server, with the workers beside it unless a broker leads to others."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver
from waitress.server import create_server

from annotate.gold.merges import merge_model
from annotate.jobs import heartbeats, workers
from annotate.refusals import Refusal
from annotate.site import log_lines, proxying
from annotate.site.home import no_other_server
from annotate.site.threads import Threads

_ANY_ADDRESS = ("0.0.0.0", "::")
_FORM_OVERHEAD = 64 * 1024**2


def serve(host: str, port: int, announce: Callable[[str], None]) -> None:
    """Run until interrupted. `announce` gets the address once it answers."""
    merge_model()  # a wrong setting should stop the start, not the first merge
    _answer_to(host)
    with ExitStack() as stack:
        stack.enter_context(until_stopped())
        if not settings.REDIS_URL:
            stack.enter_context(no_other_server())
        if settings.REDIS_URL or connection.vendor != "sqlite":
            stack.enter_context(heartbeats.beating())
        server = _listen(host, port)
        if not settings.REDIS_URL:
            stack.enter_context(workers.started())
        announce(settings.PUBLIC_URL or _address(host, server))
        server.run()


@contextmanager
def until_stopped() -> Iterator[None]:
    """Treat a service manager's request to stop like Ctrl-C, and either as a normal end."""
    log_lines.catch_strays()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


def _answer_to(host: str) -> None:
    if host not in _ANY_ADDRESS:
        settings.ALLOWED_HOSTS.append(_in_url(host))
    elif not settings.PUBLIC_URL:
        settings.ALLOWED_HOSTS.append("*")  # we cannot know the names that lead here


def _listen(host: str, port: int) -> Any:
    application = proxying.as_sent(get_wsgi_application())
    get_resolver().check()  # imports every view now, and not on the first request
    try:
        return create_server(
            application,
            host=host,
            port=port,
            _dispatcher=Threads(),
            connection_limit=1000,
            asyncore_use_poll=True,
            clear_untrusted_proxy_headers=False,  # `proxying` does
            max_request_body_size=settings.MAX_UPLOAD_BYTES + _FORM_OVERHEAD,
            ident="rashomon",
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refusal(f"Cannot listen on {host}, port {port}: {cause}. Try --port.") from None


def _address(host: str, server: Any) -> str:
    # A name with both an IPv4 and an IPv6 address gives a server with several sockets.
    port = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    return f"http://{'127.0.0.1' if host in _ANY_ADDRESS else _in_url(host)}:{port}"


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
