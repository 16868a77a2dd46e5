"""A small TLS proxy. As nginx does unless told otherwise, it passes on neither host nor scheme."""

import ssl
import subprocess
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.services import PATIENCE, program


@contextmanager
def tls_proxy(port, folder):
    """Gives its address, and a context that trusts its certificate."""

    class Forward(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            del self.headers["Host"]
            with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as server:
                server.request(self.command, self.path, body, dict(self.headers))
                reply = server.getresponse()
                self.send_response_only(reply.status)
                for name, value in reply.getheaders():
                    if name.lower() not in ("connection", "transfer-encoding"):
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply.read())

        do_GET = do_POST = do_PUT = do_PATCH = forward

    key, certificate = folder / "proxy.key", folder / "proxy.crt"
    making = "req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1"
    command = [program("openssl"), *making.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Forward) as proxy:
        proxy.socket = context.wrap_socket(proxy.socket, server_side=True)
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            trusting = ssl.create_default_context(cafile=certificate)
            yield f"https://127.0.0.1:{proxy.server_port}", trusting
        finally:
            proxy.shutdown()
