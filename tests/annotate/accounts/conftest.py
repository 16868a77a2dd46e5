from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core import serializers
from django.utils import timezone

from tests.mail_server import MailServer


@pytest.fixture
def mail_server(settings):
    with MailServer() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.DEFAULT_FROM_EMAIL = "Rashomon <rashomon@example.org>"
        settings.PUBLIC_URL = "https://labels.example.org"
        yield server


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on."""

    def later(**span):
        before = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: before() + timedelta(**span))

    return later


@pytest.fixture
def stored():
    """Everything in the database, as text."""

    def stored():
        rows = [row for model in apps.get_models() for row in model.objects.all()]
        sessions = [session.get_decoded() for session in Session.objects.all()]
        return serializers.serialize("json", rows) + str(sessions)

    return stored
