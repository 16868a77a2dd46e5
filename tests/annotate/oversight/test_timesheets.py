import csv
import io
from datetime import date

import pytest
from django.utils import timezone

from annotate.labeling import trials
from annotate.labeling.models import WorkDay
from annotate.projects.models import Event, Member, Topic


def rows(reply):
    assert reply.content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


@pytest.fixture(autouse=True)
def worked(study, add_logs, work, spend):
    add_logs(5)
    early = work(study.ann, seconds=3600)
    WorkDay.objects.filter(annotation=early).update(day=date(2020, 1, 31))
    work(study.ann, seconds=600)
    work(study.ann, seconds=300)
    skipped = study.bob.claim()
    spend(study.bob, skipped, 36)
    study.bob.call("POST", f"{skipped}skip/", reason="Not my field")
    spend(study.bob, study.bob.claim(), 72)
    [trial] = trials.open_trial(study.newcomer.member, [study.log("log4")])
    spend(study.newcomer, f"/annotations/{trial.pk}/", 1800)


def test_a_timesheet_labels_all_work_and_adds_up_to_the_pages(study):
    Member.objects.filter(name="bob").update(name="@Zoë 李")
    sheet = rows(study.admin.pages.get("/projects/study/dashboard/timesheet/"))
    today = str(timezone.now().date())
    assert sorted(tuple(row.values()) for row in sheet) == [
        ("'@Zoë 李", "A05", today, "skipped", "1", "36.0", "0.01"),
        ("'@Zoë 李", "A05", today, "unsubmitted", "1", "72.0", "0.02"),
        ("ann", "A04", "2020-01-31", "submitted", "1", "3600.0", "1.0"),
        ("ann", "A04", today, "submitted", "2", "900.0", "0.25"),
        ("newcomer", "A08", today, "trial", "1", "1800.0", "0.5"),
    ]
    spent = study.admin.call("GET", "dashboard/").json()["hours_spent"]
    assert spent == {"labelling": 1.28, "trials": 0.5}
    people = study.admin.call("GET", "annotators/").json()["results"]
    total = sum(each["active_seconds"] + each["trial_seconds"] for each in people)
    assert total == sum(float(row["seconds"]) for row in sheet)


def test_a_timesheet_can_be_of_one_person_and_some_days_and_is_audited(study):
    query = f"member={study.ann.member.pk}&since=2020-01-31&until=2020-01-31"
    reply = study.admin.call("GET", f"timesheet/?{query}")
    assert [row["seconds"] for row in rows(reply)] == ["3600.0"]
    assert "study-timesheet-A04-2020-01-31-2020-01-31.csv" in reply["Content-Disposition"]
    event = Event.objects.get(topic=Topic.DOWNLOADS)
    assert event.text == "Downloaded the timesheet of ann from 2020-01-31 until 2020-01-31."


def test_a_member_gets_only_their_own(study):
    reply = study.bob.call("GET", f"my-timesheet/?member={study.ann.member.pk}")
    assert {row["name"] for row in rows(reply)} == {"bob"}
    assert rows(study.cy.pages.get("/projects/study/work/timesheet/")) == []


def test_reviewers_cannot_match_a_pseudonym_to_a_trial(study):
    people = study.reviewer.call("GET", "annotators/").json()["results"]
    assert [(each["pseudonym"], each["trial_seconds"]) for each in people] == [
        (f"A0{n}", None) for n in (4, 5, 6, 7)
    ]


@pytest.mark.parametrize(
    ("query", "status"),
    [("since=yesterday", 400), ("since=2020-02-01&until=2020-01-01", 400), ("member=0", 404)],
)
def test_a_refused_timesheet_is_no_download(study, query, status):
    assert study.admin.call("GET", f"timesheet/?{query}").status_code == status
    assert not Event.objects.filter(topic=Topic.DOWNLOADS).exists()
