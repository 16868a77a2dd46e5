"""An OpenID provider on loopback, with one registered client."""

from contextlib import contextmanager
from types import SimpleNamespace

import httpx2
import pytest
from oidc_provider_mock import run_server_in_thread


@contextmanager
def oidc_provider(callback):
    """Its `settings` have the names of ours. It sends people back only to `callback`."""
    with (
        pytest.MonkeyPatch.context() as patch,
        run_server_in_thread(require_client_registration=True) as server,
    ):
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        url = f"http://localhost:{server.server_port}"
        wanted = {"redirect_uris": [callback]}
        client = httpx2.post(f"{url}/oauth2/clients", json=wanted).raise_for_status().json()
        yield SimpleNamespace(
            url=url,
            add=lambda sub, **claims: httpx2.put(f"{url}/users/{sub}", json=claims),
            settings={
                "OIDC_ISSUER": url,
                "OIDC_CLIENT_ID": client["client_id"],
                "OIDC_CLIENT_SECRET": client["client_secret"],
                "OIDC_NAME": "Campus ID",
            },
        )
