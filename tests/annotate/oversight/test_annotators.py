from unittest.mock import ANY

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.labeling import returns
from annotate.labeling.models import Exposure
from annotate.logs.reading import raw_text
from annotate.oversight import pasting, signs
from annotate.projects import members
from attribution.formats import ReadLog, list_files, read_logs
from tests.real_data import REAL_DATA, needs_real_data

PAGES = "/projects/study/dashboard/"


def totals(viewer, person):
    return viewer.call("GET", f"annotators/{person.member.pk}/").json()


def listed(viewer, query=""):
    return viewer.call("GET", f"submitted-annotations/?{query}").json()["results"]


def test_a_persons_work_is_totalled(study, add_logs, work, spend):
    add_logs(6)
    study.add_labels("log5,ann,1,,Imported\n")
    first = work(study.ann, 1, 2, seconds=100)
    work(study.ann, seconds=900)
    work(study.ann, 1, 2, 3, seconds=200)
    skipped = study.ann.claim()
    spend(study.ann, skipped, 40)
    study.ann.call("POST", f"{skipped}skip/", reason="Not my field")
    study.ann.mark(study.ann.claim(), 4)
    for comment in ("Say more", "And more"):
        returns.return_annotation(study.reviewer.member, first, comment)
    members.change_member(study.ann.member, by=None, cap=9)
    expected = {"submitted": 3, "imported": 1, "held": 1, "skipped": 1, "returned": 1, "cap": 9}
    expected |= {"active_seconds": 1240, "median_seconds": 200, "marks_per_log": 1.5}
    found = totals(study.admin, study.ann)
    assert {name: found[name] for name in expected} == expected
    assert found | {"as_of": ANY} in study.admin.call("GET", "annotators/").json()["results"]
    assert found["last_active"] and totals(study.admin, study.bob)["last_active"] is None


def test_reviewers_see_pseudonyms_and_admins_names(study, add_logs, work):
    add_logs(1)
    person = study.join("Quentin")
    number = work(person, 1)
    returns.return_annotation(study.reviewer.member, number, "Say more")
    one = f"annotators/{person.member.pk}/"
    paths = [PAGES + rest for rest in ("annotators/", one, "annotations/", "returns/")]
    paths += [
        f"{PAGES}annotations/{number}/",
        f"/api/v1/projects/study/submitted-annotations/{number}/",
    ]
    paths += [
        f"/api/v1/projects/study/{rest}"
        for rest in ("annotators/", "submitted-annotations/", "returns/")
    ]
    for path in paths:
        assert "Quentin" in study.admin.pages.get(path).text, path
        text = study.reviewer.pages.get(path).text
        assert "Quentin" not in text and person.member.pseudonym in text, path


def test_a_total_leaves_out_the_logs_that_the_viewer_could_still_label(study, add_logs, work):
    add_logs(2)
    lead = study.join("lead", "reviewer")

    def marks(viewer):
        found = totals(viewer, study.ann)
        return found["marks_per_log"], found["marks_rest_on"], found["same_text"]["marks"]

    first = work(study.ann, 0, 1, 2, 3, 4, reason="Wrong")
    work(study.ann, 1)
    assert (marks(lead), marks(study.reviewer)) == ((None, 0, 0), (3, 2, 5))
    assert "on 0 logs" in lead.pages.get(f"{PAGES}annotators/").text
    assert not Exposure.objects.exists()
    lead.call("POST", f"submitted-annotations/{first}/")
    assert marks(lead) == (5, 1, 5)


@pytest.mark.parametrize(
    ("characters", "seconds", "read", "found"),
    [
        (700, 29, 10, ["speed"]),
        (700, 30, 10, []),
        (90_000, 30, 10, []),
        (50, 5, 10, []),
        (50, 4, 10, ["speed"]),
        (700, 600, 8, []),
        (700, 600, 7, ["unread"]),
        (700, 5, 1, ["speed", "unread"]),
        (700, 600, 0, []),
        (700, 0, 10, []),
    ],
)
def test_haste_is_judged_against_the_log(study, add_logs, work, characters, seconds, read, found):
    add_logs(1, characters=characters)
    work(study.ann, seconds=seconds, read=range(read))
    assert listed(study.reviewer)[0]["signs"] == found
    assert len(listed(study.reviewer, "hasty=true")) == bool(found)
    person = totals(study.reviewer, study.ann)
    assert person["speed"] == {"annotations": "speed" in found, "measured": seconds > 0}
    assert person["unread"] == {"annotations": "unread" in found, "measured": read > 0}


@needs_real_data
def test_no_real_log_can_be_skimmed_fast_enough_to_show_the_sign():
    """At 700 words a minute, reading only the 15 lines that a folded step shows."""
    files = list(list_files([REAL_DATA / "who-and-when"]))
    logs = [each.log for each in read_logs(files) if isinstance(each, ReadLog)]
    assert len(logs) == 184
    for log in logs:
        words = sum(len(raw_text(step)[: 15 * 90].split()) for step in log.steps)
        assert words / 700 * 60 > signs.SECONDS_A_STEP * len(log.steps), log.id


def test_work_without_activity_or_from_a_sheet_is_not_measured(study, add_logs, work, spend):
    add_logs(2)
    study.add_labels("log0,ann,1,,Imported\n")
    imported = f"/annotations/{study.ann.member.annotations.get().pk}/"
    study.ann.call("POST", f"{imported}revise/")
    spend(study.ann, imported, 2, [1])
    study.ann.mark(imported, 1)
    assert study.ann.call("POST", f"{imported}submit/").status_code == 200
    work(study.ann, 1)
    rows = listed(study.reviewer)
    assert [(each["active_seconds"], each["steps_read"], each["signs"]) for each in rows] == [
        (None, None, [])
    ] * 2
    text = study.reviewer.pages.get(f"{PAGES}annotators/").text
    assert "not measured" in text and "Disagreeing with peers is not such a sign" in text


def test_pasted_text_is_counted_and_placed_only_on_opened_logs(study, add_logs, work):
    add_logs(4)
    first = work(study.ann, 1, reason="It went wrong")
    work(study.ann, 1, 2, reason="IT  WENT\nWRONG ")
    work(study.ann, 3)
    assert totals(study.reviewer, study.ann)["same_text"]["marks"] == 0
    work(study.ann, 1, ideal_action="itwent wrong")
    assert totals(study.reviewer, study.ann)["same_text"] == {"marks": 4, "logs": 3, "compared": 4}
    text = study.reviewer.pages.get(f"{PAGES}annotators/{study.ann.member.pk}/").text
    assert "4 marks, on 3 of 4 logs" in text and "wrong" not in text.lower()
    assert [each["signs"] for each in listed(study.reviewer)] == [[]] * 4
    study.reviewer.call("GET", f"submitted-annotations/{first}/")
    assert [each["signs"] for each in listed(study.reviewer)] == [[], [], [], ["same_text"]]


def test_empty_texts_and_old_work_are_not_compared(study, add_logs, work, monkeypatch):
    monkeypatch.setattr(pasting, "LATEST", 3)
    add_logs(4)
    study.add_labels("".join(f"log{n},bob,1,,\n" for n in range(3)))
    for reason in ("Same", "Same", "Same", "Other"):
        work(study.ann, 1, reason=reason)
    for person in (study.ann, study.bob):
        assert totals(study.admin, person)["same_text"] == {"marks": 0, "logs": 0, "compared": 3}


def test_a_program_finds_submitted_work_by_log_or_person(study, add_logs, work):
    add_logs(2)
    anns, bobs, second = work(study.ann), work(study.bob), work(study.ann)
    study.cy.claim()
    for query, ids in [
        ("log=log0", [bobs, anns]),
        (f"member={study.ann.member.pk}", [second, anns]),
        (f"member={10**30}", []),
    ]:
        assert [each["id"] for each in listed(study.reviewer, query)] == ids
    for query in ("member=ann", "log=%00"):
        assert study.reviewer.call("GET", f"submitted-annotations/?{query}").status_code == 400


def test_no_page_asks_more_of_the_database_as_it_fills(study, add_logs, work):
    add_logs(3)
    paths = ("", "annotators/", f"annotators/{study.ann.member.pk}/", "annotations/", "returns/")

    def queries(*people):
        for person in people:
            returns.return_annotation(study.admin.member, work(person, 1, seconds=9), "Say more")
            members.change_member(person.member, by=None, cap=2)
        with CaptureQueriesContext(connection) as asked:
            assert {study.admin.pages.get(PAGES + path).status_code for path in paths} == {200}
        return len(asked)

    assert queries(study.ann) == queries(study.bob, study.cy, study.join("eve"))
