import pytest

from annotate.labeling import steering
from annotate.labeling.models import Exposure
from annotate.prelabeling import picking
from annotate.projects.models import Role
from tests.runs import a_sample, add_run

# Each log's samples. Their disagreement is 0, undefined, 1/2, 2/3, 1 and 1, then 1 in vain.
MARKED = {
    "agreed": ([1], [1]),
    "unmarked": ([], []),
    "half": ([1, 2], [1]),
    "most": ([1, 2], [1, 3]),
    "split-b": ([1], [2]),
    "split-a": ([1], []),
    "complete": ([1], [2]),
    "retired": ([1], [2]),
}


@pytest.fixture
def run(study):
    study.set(annotators_per_log=1)
    study.add_logs("failed", *MARKED)
    study.add_labels("complete,someone,1,,Because\n")
    study.project.logs.filter(name="retired").update(retired=True)
    return a_run(study, "A run")


def a_run(study, name):
    tries = [
        a_sample(log, *steps, sample=number)
        for log, samples in MARKED.items()
        for number, steps in enumerate(samples)
    ]
    tries += [a_sample("failed", 1), a_sample("failed", sample=1, failure="cut")]
    return add_run(study, *tries, name=name)


def send(person, run, logs):
    return person.call("POST", f"runs/{run.pk}/labels/front/", logs=logs)


def priorities(study):
    return dict(study.project.logs.exclude(priority=0).values_list("name", "priority"))


@pytest.mark.parametrize(
    ("logs", "picked"),
    [
        (1, {"split-a"}),
        (3, {"split-a", "split-b", "most"}),
        (50, {"split-a", "split-b", "most", "half"}),
    ],
)
def test_the_most_disputed_logs_that_want_labels_are_picked(study, run, logs, picked):
    send(study.admin, run, 2)
    assert send(study.admin, run, logs).json()["picked"] == len(picked)
    assert priorities(study) == dict.fromkeys(picked, 1)


def test_annotators_get_them_first_and_the_admin_stays_blind(study, run):
    blind = study.join("blind", Role.ADMIN)
    page = blind.pages.post(f"{run.get_absolute_url()}labels/front/", {"logs": 3}, follow=True)
    assert picking.BIAS in page.text
    assert not Exposure.objects.exists()
    people = (study.ann, blind, study.bob, study.cy)
    given = [person.call("POST", "next/").json()["log"] for person in people]
    assert given == ["most", "split-b", "split-a", "failed"]


def test_nothing_else_that_an_annotator_is_sent_differs(study, run):
    def everything():
        own = study.ann.claim()
        paths = [f"/api/v1{own}", f"/projects/study/work/{own.split('/')[2]}/", "/"]
        paths += [f"/api/v1/projects/study/{r}" for r in ("", "annotations/", "logs/split-a/")]
        paths += [f"/projects/study/{rest}" for rest in ("", "work/")]
        pages = [study.ann.pages.get(path) for path in paths]
        assert {page.status_code for page in pages} == {200}
        return [line for page in pages for line in page.text.splitlines() if "csrf" not in line]

    steering.assign(study.admin.member, study.ann.member, study.log("split-a"))
    before = everything()
    send(study.admin, run, 3)
    assert "split-a" in priorities(study)
    assert everything() == before


def test_undoing_restores_each_priority_but_not_over_a_later_choice(study, run):
    def set_priority(name, priority):
        steering.steer_logs(
            study.admin.member, study.project.logs.filter(name=name), priority=priority
        )

    set_priority("split-a", -1)
    set_priority("split-b", 1)
    send(study.admin, run, 4)
    set_priority("most", -1)
    assert study.admin.call("DELETE", f"runs/{run.pk}/labels/front/").status_code == 204
    assert priorities(study) == {"split-a": -1, "split-b": 1, "most": -1}
    assert not run.picks.exists()


def test_a_log_that_two_runs_picked_goes_back_with_the_last(study, run):
    other = a_run(study, "Another")
    send(study.admin, run, 2)
    send(study.admin, other, 1)
    picking.undo(study.admin.member, run)
    assert priorities(study) == {"split-a": 1}
    picking.undo(study.admin.member, other)
    assert priorities(study) == {}


def test_a_run_without_disagreement_says_why_it_cannot_pick(study, run):
    lone = add_run(study, a_sample("half", 1), name="Lone")
    sure = add_run(study, a_sample("half", 1), a_sample("half", 1, sample=1), name="Sure")
    assert "cannot disagree" in study.admin.pages.get(f"{lone.get_absolute_url()}labels/").text
    for each, why in ((lone, "cannot disagree with itself"), (sure, "agree on every log")):
        reply = send(study.admin, each, 1)
        assert reply.status_code == 409
        assert why in reply.json()["detail"]
    refused = study.admin.pages.post(f"{sure.get_absolute_url()}labels/front/", {"logs": 17})
    assert (refused.status_code, 'value="17"' in refused.text) == (400, True)
    assert priorities(study) == {}
