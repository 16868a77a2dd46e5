import pytest
from django.urls import reverse

from annotate.gold import selection
from annotate.logs import storage
from annotate.runs import bases
from annotate.screening.models import Key
from tests.annotate.screening import cast
from tests.annotate.screening.cast import ok
from tests.launching import post


def plant(study):
    return ok(study.admin.call("POST", "screening/synthetic/"))


@pytest.fixture
def names(study):
    return [log["id"] for log in plant(study)["logs"]]


def test_one_action_adds_four_faults_with_their_keys_and_a_second_adds_nothing(study, names):
    rows = list(study.project.logs.filter(synthetic=True))
    causes = [log.references[0] for log in storage.load(rows)]
    assert len({cause.category for cause in causes}) == len(names) == 4
    for row, cause in zip(rows, causes, strict=True):
        assert row.screening_key.steps == [
            cause.model_dump(include={"step", "reason", "ideal_action"})
        ]
    again = plant(study)
    assert (again["added"], [log["id"] for log in again["logs"]]) == (0, names)
    assert all(log["synthetic"] and "synthetic" in log["key_origin"] for log in again["logs"])
    assert len(cast.trail(study)) == 1


def test_asking_again_mends_a_deleted_key_and_follows_a_larger_trial(study, names):
    Key.objects.filter(log__name=names[0]).delete()
    assert plant(study)["added"] == 1
    ok(study.admin.call("PATCH", "screening/settings/", logs_per_trial=3))
    grown = plant(study)
    assert (grown["added"], len(grown["logs"])) == (4, 8)


def test_a_candidate_is_told_that_it_is_synthetic_and_nothing_of_the_key(study, names):
    cast.clear_round_one(study, study.newcomer)
    trial, drafts = cast.start_trial(study.newcomer)
    key = Key.objects.get(log__name=names[0]).as_values()[0]
    address = reverse("workspace", args=[study.project.slug, drafts[0].split("/")[2]])
    page = study.newcomer.pages.get(address).text
    assert "This log is synthetic" in page
    assert names[0] in page
    assert "planted-" not in page
    assert key.ideal_action[:20] not in page
    cast.label(study.newcomer, drafts[0], key.step)
    assert ok(study.reviewer.call("GET", trial))["logs"][0]["measures"]["found"] == 1


def test_they_cannot_join_the_study(study, names):
    refused = study.admin.call("PATCH", "assignment/", logs=names[:1], retired=False)
    assert cast.refusal(refused) == (409, "synthetic")
    study.add_logs("real")
    ok_real = study.admin.call("PATCH", "assignment/", logs=["real"], retired=True)
    assert ok_real.status_code == 204
    study.admin.pages.post(
        f"/projects/{study.project.slug}/assignment/", {"action": "restore", "everything": "on"}
    )
    assert set(study.project.logs.filter(retired=True).values_list("name", flat=True)) == set(names)
    assert not bases.named(study.project, bases.REFERENCES).logs().filter(name__in=names)


def test_a_project_with_only_them_is_still_getting_started(study, names):
    assert "Getting started" in study.admin.pages.get("/projects/study/").text
    assert not study.admin.pages.get(reverse("results", args=["study"])).context["has_logs"]


def test_they_are_not_counted_among_the_logs_left_out(study, names):
    study.add_logs("real")
    project = study.project
    assert bases.named(project, bases.REFERENCES).left_out() == {"no reference": 1}
    assert selection.contents(project, project.logs.all(), 1, 0).left_out == {"unlabelled": 1}
    assert sum(ok(study.researcher.call("GET", "agreement/"))["left_out"].values()) == 1


def test_nobody_is_told_to_restore_one_for_a_diagnosis(study, names):
    assert "is synthetic" in post(study, "new-run/", method="rules", only=names[:1]).text
