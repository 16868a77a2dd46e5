import shutil

import pytest
from django.core.management import call_command

from annotate.backups import archive, restoring, saving
from annotate.jobs import broker


class Keeper:
    """Backs the test's own database up, empties it and restores it."""

    def __init__(self, folder):
        self.home, self.path, self.warnings = folder / "home", folder / "backup.zip", []
        self.home.mkdir()
        self._options = {"replies": self.home / "replies.sqlite3", "warn": self.warnings.append}

    def back_up(self):
        return saving.back_up(self.path, **self._options)

    def empty(self):
        call_command("flush", interactive=False, verbosity=0)
        shutil.rmtree(self.home)
        self.home.mkdir()

    def restore(self, **options):
        with archive.verified(self.path) as backup:
            restoring.restore(backup, **self._options, **options)

    def round_trip(self):
        self.back_up()
        self.empty()
        self.restore()


@pytest.fixture
def keeper(transactional_db, tmp_path, settings, monkeypatch):
    monkeypatch.setattr(broker, "wake", lambda job: True)
    keeper = Keeper(tmp_path)
    settings.HOME, settings.MEDIA_ROOT = keeper.home, keeper.home / "files"
    (keeper.home / "secret_key").write_text(settings.SECRET_KEY)
    return keeper
