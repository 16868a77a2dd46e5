"""What an installation says, through its commands and its API.

`python -m tests.stored.reading TOKEN` prints it for the installation of the environment.
"""

import hashlib
import json
import sys

from click.testing import CliRunner

from annotate.site import startup
from annotate.site.cli import main
from tests.buckets import stored_files
from tests.installation import PASSWORD

PROJECT = "sample-study"


def results(token):
    from django.contrib.auth import authenticate
    from django.test import Client

    from annotate.labeling.models import Mark
    from annotate.releases.models import ReleaseFile

    formats = ReleaseFile.objects.exclude(path="").values_list("format", "sha256")
    checksums = {}
    for format, checksum in formats:
        content = _run("export", PROJECT, "--release", "v1", "--format", format, "--output", "-")
        checksums[format] = hashlib.sha256(content).hexdigest()
        assert checksums[format] == checksum, format
    board = json.loads(_run("leaderboard", PROJECT, "--format", "json"))
    ann = Client(headers={"Authorization": f"Bearer {token}", "Host": "localhost"})
    drafts = Mark.objects.filter(annotation__member__name="ann").order_by("pk")
    return {
        "gold": list(map(json.loads, _run("export", PROJECT, "--output", "-").splitlines())),
        "agreement": json.loads(_run("agreement", PROJECT, "--json")),
        "release": checksums,
        # The unfinished run is stopped by a restore, and then has a row.
        "leaderboard": _without_unfinished(board),
        "marks": [list(mark) for mark in drafts.values_list("step", "reason", "ideal_action")],
        "password": authenticate(username="ann", password=PASSWORD) is not None,
        "token": ann.get(f"/api/v1/projects/{PROJECT}/").status_code,
    }


def _without_unfinished(value):
    if isinstance(value, dict):
        dropped = ("Unfinished", "as_of", "absent")
        return {k: _without_unfinished(each) for k, each in value.items() if k not in dropped}
    if isinstance(value, list):
        kept = (v for v in value if not (isinstance(v, dict) and v.get("name") == "Unfinished"))
        return list(map(_without_unfinished, kept))
    return value


def contents():
    """Every row as its model reads it, and every file's checksum."""
    from django.apps import apps
    from django.core.files.storage import default_storage

    def plain(value):
        return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)

    def checksum(name):
        with default_storage.open(name) as stream:
            return hashlib.sha256(stream.read()).hexdigest()

    tables = {}
    for model in apps.get_models(include_auto_created=True):
        rows = json.loads(json.dumps(list(model._base_manager.values()), default=plain))
        tables[model._meta.db_table] = {str(row[model._meta.pk.attname]): row for row in rows}
    return tables | {"files": {name: checksum(name) for name in sorted(stored_files())}}


def _run(*arguments):
    done = CliRunner().invoke(main, arguments)
    assert done.exit_code == 0, done.stderr
    return done.stdout_bytes


if __name__ == "__main__":
    startup.start()
    startup.needs_migrating = lambda: False  # so that each command need not ask again
    found = {"results": results(sys.argv[1])}
    json.dump(found | {"contents": contents()}, sys.stdout)
