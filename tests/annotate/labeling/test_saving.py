"""What keeps a save quick, and what may come between its read and its write."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from annotate.labeling import renewal, saving, services, slots
from annotate.labeling.blindness import own_annotation
from annotate.labeling.models import Annotation, Mark, Submission
from annotate.labeling.serializers import MarkSerializer
from annotate.projects.models import Member, Project, ProjectState
from annotate.refusals import Conflict, NotFound
from tests.installation import wait_for


@pytest.fixture
def draft(study):
    study.add_logs("one")
    study.ann.claim()
    return Annotation.objects.get()


def save(draft, step=1, **changes):
    return saving.save_mark(draft.member.user, draft.pk, step, failure=True, **changes)


def age_claim(by):
    Annotation.objects.update(claimed_until=timezone.now() + settings.CLAIM_LENGTH - by)


def before_the_write(monkeypatch, happening):
    write = saving._write

    def late(*arguments):
        monkeypatch.setattr(saving, "_write", write)
        happening()
        return write(*arguments)

    monkeypatch.setattr(saving, "_write", late)


def test_a_save_takes_two_statements_and_a_renewal_three_more(draft, django_assert_num_queries):
    assert draft.member.user
    for revision in range(2):
        with django_assert_num_queries(2):
            save(draft, reason=str(revision), category="Planning Error", revision=revision)
    age_claim(timedelta(minutes=3))
    with django_assert_num_queries(5):
        save(draft, reason="later")
    assert Annotation.objects.get().claimed_until >= renewal.fresh_until()


def test_every_field_is_stored_and_answered_as_the_serializer_would(study, draft):
    path = f"/annotations/{draft.pk}/"
    texts = {"reason": "100%s {x}", "ideal_action": "'\\", "quote": "%(step)s"}
    study.ann.mark(path, 1, category="Planning Error", decisive=True, writer="a", **texts)
    reply = study.ann.call("PUT", f"{path}marks/1/", failure=False, writer="b").json()
    assert reply == MarkSerializer(Mark.objects.get()).data
    assert reply.items() >= (texts | {"writers": {"a": 1, "b": 2}, "revision": 2}).items()
    assert reply["decisive"] is True
    assert set(reply) == {field.name for field in Mark._meta.fields} - {"id", "annotation"}


@pytest.mark.parametrize("case", ["peer", "admin", "removed", "unknown", "huge"])
def test_a_save_reaches_no_more_than_own_annotation(study, draft, case):
    user = {"peer": study.bob, "admin": study.admin}.get(case, study.ann).user
    number = {"unknown": draft.pk + 1, "huge": 10**30}.get(case, draft.pk)
    Member.objects.filter(pk=draft.member_id).update(removed=case == "removed")
    with pytest.raises(NotFound):
        own_annotation(user, number)
    with pytest.raises(NotFound):
        saving.save_mark(user, number, 1, reason="Not mine")


def test_others_get_404_for_a_bad_save_too(study, draft):
    path = f"/annotations/{draft.pk}/"
    assert study.bob.mark(path, 1, reason=7).status_code == 404
    assert study.bob.call("DELETE", f"{path}marks/x/").status_code == 404


@pytest.mark.parametrize("change", [{"locked": True}, {"state": "submitted"}, {"state": "skipped"}])
@pytest.mark.parametrize("step", [1, 2])
def test_work_that_closes_during_a_save_stays_as_it_was(draft, monkeypatch, change, step):
    save(draft, reason="final")
    before_the_write(monkeypatch, lambda: Annotation.objects.update(**change))
    with pytest.raises(Conflict):
        save(draft, step, reason="late")
    assert Mark.objects.get().reason == "final"


@pytest.mark.parametrize(
    ("model", "change"),
    [
        (Annotation, {"claimed_until": None, "released": True}),
        (Member, {"suspended": True, "claim_epoch": 9}),
        (Member, {"removed": True, "claim_epoch": 9}),
        (Project, {"state": ProjectState.ARCHIVED}),
    ],
)
def test_losing_the_right_to_submit_during_a_save_loses_no_text(draft, monkeypatch, model, change):
    before_the_write(monkeypatch, lambda: model.objects.update(**change))
    save(draft, reason="Kept")
    assert Mark.objects.get().reason == "Kept"
    assert model.objects.filter(**change).count() == model.objects.count()


def test_a_save_into_work_that_is_erased_meanwhile_is_refused(draft, monkeypatch):
    before_the_write(monkeypatch, Annotation.objects.all().delete)
    with pytest.raises(NotFound):
        save(draft, reason="late")
    assert not Mark.objects.exists()


@pytest.mark.parametrize("earlier", [0, 1])
def test_a_save_that_comes_between_is_kept(draft, monkeypatch, earlier):
    if earlier:
        save(draft, quote="Turn 1")
    before_the_write(monkeypatch, lambda: save(draft, reason="Why"))
    save(draft, ideal_action="How")
    stored = Mark.objects.get()
    assert (stored.reason, stored.ideal_action, stored.revision) == ("Why", "How", earlier + 2)
    before_the_write(monkeypatch, lambda: save(draft, reason="Newer"))
    with pytest.raises(saving.StaleSave):
        save(draft, reason="Older", revision=stored.revision)
    assert Mark.objects.get().reason == "Newer"


def test_a_save_waits_for_a_submission_under_way_and_is_then_refused(shared_study):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has no row locks")
    shared_study.add_logs("one")
    path = shared_study.ann.claim()
    shared_study.ann.mark(path, 1, reason="final")

    def late():
        try:
            return shared_study.ann.mark(path, 1, reason="late")
        finally:
            connection.close()

    def waited_for():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pid FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            )
            return cursor.rowcount

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        services.submit(Annotation.objects.get())
        reply = pool.submit(late)
        wait_for(lambda: reply.done() or waited_for())
    assert reply.result().json()["code"] == "submitted"
    assert Mark.objects.get().reason == Submission.objects.get().marks[0]["reason"] == "final"


def test_tabs_that_race_each_other_and_submissions_lose_nothing(shared_study):
    shared_study.add_logs("one")
    shared_study.ann.claim()
    draft = Annotation.objects.select_related("member__user").get()
    first = save(draft, reason=".", ideal_action="How")

    def type_into(tab):
        mark, typed = first, 0
        with closing(connection):
            while typed < 15:
                try:
                    mark = save(draft, reason=f"{mark.reason}{tab}", revision=mark.revision)
                    typed += 1
                except saving.StaleSave as stale:
                    mark = stale.current
                except Conflict:
                    wait_for(Annotation.objects.filter(state="revising").exists)

    with ThreadPoolExecutor(3) as pool:
        tabs = [pool.submit(type_into, tab) for tab in "abc"]
        voted = []
        for _ in range(10):
            services.submit(draft)
            voted.append((draft.submission.marks[0]["reason"], Mark.objects.get().reason))
            services.revise(draft)
    assert [tab.result() for tab in tabs] == [None] * 3
    assert sorted(Mark.objects.get().reason) == sorted("." + "abc" * 15)
    assert all(vote == working_copy for vote, working_copy in voted)


def test_a_renewal_gives_up_a_slot_that_has_gone(draft):
    age_claim(timedelta(minutes=3))
    draft.member.project.logs.update(submitted=3)
    save(draft, reason="Kept")
    assert (Annotation.objects.get().claimed_until, Mark.objects.get().reason) == (None, "Kept")


def test_a_renewal_does_not_bring_back_a_claim_that_was_just_taken(draft):
    age_claim(timedelta(minutes=3))
    loaded = Annotation.objects.get()
    Annotation.objects.update(claimed_until=None, released=True)
    renewal.stay_active(loaded)
    assert Annotation.objects.get().claimed_until is None


def test_a_claim_near_its_end_is_renewed_under_the_locks(draft, monkeypatch):
    age_claim(settings.CLAIM_LENGTH - timedelta(minutes=1))
    kept = []
    monkeypatch.setattr(slots, "keep_slot", kept.append)
    save(draft)
    assert kept == [draft]
