import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from annotate.site import environment

MAIL = {
    "SMTP_URL": "smtp+tls://me%40example.org:p%2Fss@mail.example.org",
    "MAIL_FROM": "Rashomon <me@example.org>",
    "PUBLIC_URL": "https://labels.example.org",
}
OIDC = {"OIDC_ISSUER": "https://id.example.org", "OIDC_CLIENT_ID": "a", "OIDC_CLIENT_SECRET": "b"}


@pytest.fixture
def read(monkeypatch):
    def read(variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"RASHOMON_{name}", value)
        return environment.mail(), environment.oidc_issuer(), environment.address_header()

    return read


def test_a_mail_url_gives_its_port_and_its_decoded_account(read):
    assert read(MAIL)[0] == environment.Mail(
        "smtp+tls", "mail.example.org", 587, "me@example.org", "p/ss", MAIL["MAIL_FROM"]
    )


@pytest.mark.parametrize(
    ("variables", "said"),
    [
        (MAIL | {"PUBLIC_URL": ""}, "RASHOMON_SMTP_URL also needs RASHOMON_PUBLIC_URL"),
        (MAIL | {"MAIL_FROM": "me"}, "RASHOMON_MAIL_FROM must be an email address"),
        (MAIL | {"SMTP_URL": "mail.example.org"}, "RASHOMON_SMTP_URL must be a URL"),
        (MAIL | {"SMTP_URL": "smtp://"}, "must name a host"),
        (MAIL | {"SMTP_URL": "smtp://me:hunter2@mail.example.org"}, "unencrypted"),
        (OIDC | {"OIDC_ISSUER": ""}, "RASHOMON_OIDC_CLIENT_ID also needs RASHOMON_OIDC_ISSUER"),
        (OIDC | {"OIDC_ISSUER": "http://id.example.org"}, "starts with https://"),
        ({"ADDRESS_HEADER": "X-Forwarded-For"}, "X-Real-IP"),
    ],
)
def test_a_wrong_setting_is_named(read, variables, said):
    with pytest.raises(ImproperlyConfigured, match=said) as refusal:
        read(variables)
    assert "hunter2" not in str(refusal.value)


def test_a_missing_extra_gets_the_install_command(read, monkeypatch):
    monkeypatch.setattr(environment, "find_spec", lambda name: None)
    with pytest.raises(ImproperlyConfigured, match=r"pip install '\.\[sso\]'"):
        read(OIDC)


def test_allauth_is_not_loaded_while_single_sign_on_is_off(installation):
    program = (
        "import sys; from annotate.site.startup import configure; configure();"
        "import annotate.site.urls, annotate.accounts.tasks; sys.exit('allauth' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], env=installation.env, check=True)
