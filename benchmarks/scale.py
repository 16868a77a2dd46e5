"""Pages at 100,000 logs against 1,000, on the PostgreSQL of RASHOMON_DATABASE_URL.

Each size has a database of its own. Requests go through all of Django in this process, to the
two in turn, while labelling goes on.
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack
from urllib.parse import urlsplit

import psycopg

from annotate.site.startup import configure
from benchmarks.rows import Choices, Row


def measure(choices: Choices) -> Iterator[Row]:
    address = os.environ.get("RASHOMON_DATABASE_URL")
    if not address:
        raise SystemExit("Set RASHOMON_DATABASE_URL to a PostgreSQL that lets it make databases.")
    small, large = (f"rashomon_bench_{secrets.token_hex(4)}_{size}" for size in ("small", "large"))
    for name in [name for name in os.environ if name.startswith("RASHOMON_")]:
        del os.environ[name]
    os.environ.update(
        RASHOMON_HOME=str(choices.scratch),
        RASHOMON_DATABASE_URL=urlsplit(address)._replace(path=f"/{small}").geturl(),
    )
    configure()
    from django.core.management import call_command
    from django.db import connection

    from benchmarks import scale_pages, scale_study

    with psycopg.connect(address, autocommit=True) as server, ExitStack() as made:

        def create(name: str, how: str = "") -> None:
            server.execute(f"CREATE DATABASE {name} {how}")
            made.callback(server.execute, f"DROP DATABASE {name} WITH (FORCE)")

        create(small)
        call_command("migrate", verbosity=0)
        scale_study.seed()
        connection.close()
        create(large, f"TEMPLATE {small}")
        sizes = {large: 200, small: 100} if choices.quick else {large: 100_000, small: 1_000}
        sites = [scale_pages.Site(name) for name in sizes]
        for site, logs in zip(sites, sizes.values(), strict=True):
            site.enter()
            scale_study.grow(logs)
        yield from scale_pages.compare(sites[0], sites[1], rounds=1 if choices.quick else 11)
