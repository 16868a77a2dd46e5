import re
import stat

import pytest
from django.core.exceptions import ImproperlyConfigured

from annotate.site import environment
from annotate.site.passwords import make_passwords
from tests.installation import ROOT


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("HTTPS://Labels.example.org:443/", "https://labels.example.org"),
        ("https://labels.example.org:8443", "https://labels.example.org:8443"),
        ("http://[::1]:80", "http://[::1]"),
    ],
)
def test_the_public_url_is_spelt_as_a_browser_spells_its_origin(monkeypatch, given, origin):
    monkeypatch.setenv("RASHOMON_PUBLIC_URL", given)
    assert environment.public_url() == origin


@pytest.mark.parametrize("given", ["https://", "https://a.example/labels", "https://me@a.example"])
def test_a_public_url_that_could_not_work_is_refused(monkeypatch, given):
    monkeypatch.setenv("RASHOMON_PUBLIC_URL", given)
    with pytest.raises(ImproperlyConfigured, match="RASHOMON_PUBLIC_URL must be a host name"):
        environment.public_url()


def test_a_password_comes_from_its_file_unless_the_url_has_one(monkeypatch, tmp_path):
    file = tmp_path / "password"
    monkeypatch.setenv("RASHOMON_DATABASE_PASSWORD_FILE", str(file))
    monkeypatch.setenv("RASHOMON_DATABASE_URL", "postgresql://me:own@db/x")
    assert environment.database(tmp_path)["PASSWORD"] == "own"
    monkeypatch.setenv("RASHOMON_DATABASE_URL", "postgresql://me@db/x")
    with pytest.raises(ImproperlyConfigured, match=r"PASSWORD_FILE: .*password: No such file"):
        environment.database(tmp_path)
    file.write_text("\n")
    with pytest.raises(ImproperlyConfigured, match="is empty"):
        environment.database(tmp_path)
    file.write_text("a/b@c:d%41+#\n")
    database = environment.database(tmp_path)
    assert [database[part] for part in ("USER", "PASSWORD", "HOST")] == ["me", "a/b@c:d%41+#", "db"]


def test_passwords_are_made_once_in_a_folder_that_others_cannot_enter(tmp_path):
    folder = tmp_path / "secrets"
    assert make_passwords(folder) == ["database", "broker"]
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    (folder / "broker" / "password").unlink()
    assert (make_passwords(folder), make_passwords(folder)) == (["broker"], [])


def test_the_settings_page_lists_every_variable_that_is_named_anywhere():
    def named(*files):
        text = "".join(file.read_text() for file in files)
        return set(re.findall(r"RASHOMON_[A-Z0-9_]*[A-Z]\b", text))

    sources = [*ROOT.glob("annotate/**/*.py"), *ROOT.glob("docs/*.md"), ROOT / "docker-compose.yml"]
    assert named(*sources) - named(ROOT / "docs" / "settings.md") == {"RASHOMON_DEMO"}


def test_error_pages_carry_the_policy_too(db, client, monkeypatch):
    monkeypatch.setattr("annotate.accounts.links.digest", lambda token: 1 / 0)
    client.raise_request_exception, client.handler.enforce_csrf_checks = False, True
    replies = [
        client.get("/accounts/login/"),
        client.get("/"),
        client.get("/", headers={"Host": "elsewhere.example.org"}),
        client.post("/accounts/login/"),
        client.get("/nothing/"),
        client.get("/static/nothing.css"),
        client.get("/accounts/reset/x/"),
    ]
    assert [reply.status_code for reply in replies] == [200, 302, 400, 403, 404, 404, 500]
    assert {reply["Content-Security-Policy"] for reply in replies} == {
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    }
