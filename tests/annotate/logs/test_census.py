"""Whatever happens to logs, their census equals a recount."""

import importlib
import random
from collections import Counter
from contextlib import suppress
from threading import Event

import pytest
from django.apps import apps
from django.db import connection, transaction

from annotate.labeling import steering
from annotate.logs import census, imports, queries
from annotate.logs.counting import KIND, Share
from annotate.logs.models import Log
from annotate.refusals import Refusal
from tests.study import a_log, at_once


def summed(rows):
    sums = Counter()
    for *kind, logs, versions in rows:
        sums.update({(*kind, "logs"): logs, (*kind, "versions"): versions})
    return {kind: n for kind, n in sums.items() if n}


def assert_equals_a_recount():
    logs = [(*kind, 1, n) for *kind, n in Log.objects.values_list(*KIND, "label_version")]
    assert summed(Share.objects.values_list(*KIND, "logs", "label_versions")) == summed(logs)


@pytest.mark.parametrize("seed", range(2))
def test_the_census_equals_a_recount_after_anything(study, seed):
    draw, logs, admin = random.Random(seed), study.project.logs, study.admin.member
    people = [study.ann, study.bob, study.cy]

    def some():
        return logs.filter(pk__in=[log.pk for log in logs.order_by("pk") if draw.random() < 0.4])

    def add():
        study.add_logs(*(a_log(str(draw.random()), 2, split=draw.choice("ab")) for _ in range(2)))

    def label():
        if (person := draw.choice(people)).call("POST", "next/").status_code == 200:
            person.label()

    def undo():
        add()
        imports.undo_import(study.project.imports.latest("pk"), by=None)

    deeds = [
        *(add, label, label, undo),
        lambda: study.add_labels("".join(f"{log.name},x{draw.random()},1,,r\n" for log in some())),
        lambda: steering.steer_logs(admin, some(), retired=draw.random() < 0.4),
        lambda: steering.steer_logs(admin, some(), extra_opinions=draw.randrange(3)),
        lambda: steering.leave_out(admin, draw.choice(people).member, draw.random() < 0.4),
        lambda: [log.delete() for log in some().filter(annotations=None)],
        lambda: some().filter(submitted=0).update(synthetic=True, retired=True),
        lambda: study.set(annotators_per_log=draw.randint(1, 3)),
    ]
    for deed in [add, add, *draw.sample(deeds * 3, len(deeds) * 3)]:
        with suppress(Refusal):
            deed()
        assert_equals_a_recount()
        progress = queries.progress_of(study.project)
        for state in queries.STATES:
            found = queries.search_logs(study.project, state=state)
            assert getattr(progress, state) == found.count()
        assert queries.splits_of(study.project) == sorted({log.split for log in logs.all()})
    assert logs.filter(label_version__gt=0).exists()


def test_the_migration_counts_the_logs_that_are_there(example):
    Share.objects.all().delete()
    importlib.import_module("annotate.logs.migrations.0003_count_logs").count_logs(apps, None)
    assert_equals_a_recount()


def test_the_version_tells_a_log_from_the_one_that_took_its_place(study):
    study.add_logs("one")
    before = census.version(study.project, labels=False)
    study.log("one").delete()
    study.add_logs("two")
    assert census.version(study.project, labels=False) != before


def test_a_long_transaction_keeps_no_other_change_waiting(shared_study):
    if connection.vendor == "sqlite":
        pytest.skip("SQLite runs one write at a time")
    shared_study.add_logs("one", "two")
    holding, done = Event(), Event()

    def slow():
        with transaction.atomic():
            Log.objects.filter(name="one").update(submitted=1)
            holding.set()
            return done.wait(30)

    def quick():
        holding.wait(30)
        Log.objects.filter(name="two").update(submitted=1)
        done.set()

    assert at_once(slow, quick)[0]
    assert_equals_a_recount()
    assert queries.progress_of(shared_study.project).started == 2
