"""Whatever people and admins do, in any order, no log passes its target."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from annotate.labeling import assignment, returns, saving, services, steering
from annotate.labeling.blindness import own_annotation
from annotate.labeling.models import Annotation, Submission
from annotate.projects import members
from annotate.refusals import Refusal
from tests.slots import go_idle, taken

TARGET = 2


class History:
    def __init__(self, study, seed):
        self.study, self.random = study, random.Random(seed)
        self.people = [study.ann, study.bob, study.cy, study.dee, study.join("eve")]
        self.done = Counter()
        self.given = {}

    def own(self, person, **where):
        ids = list(person.member.annotations.filter(**where).order_by("pk"))
        return own_annotation(person.user, self.random.choice(ids).pk if ids else 0)

    def log(self):
        return self.random.choice(self.study.project.logs.order_by("-pk")[:2])

    def claim(self, person):
        if annotation := assignment.next_annotation(person.member):
            assert self.given.setdefault((person, annotation.log_id), annotation) == annotation
            assert annotation.editable
        elif self.random.random() < 0.3:  # logs stay scarce, so that people compete for slots
            self.study.add_logs(f"log{self.study.project.logs.count()}")

    def type(self, person):
        text = str(self.random.random())
        saving.save_mark(
            person.user, self.own(person).pk, 1, failure=True, reason=text, ideal_action=text
        )

    def submit(self, person):
        services.submit(self.own(person, state__in=["draft", "revising"]))

    def skip(self, person):
        services.skip(self.own(person), "No time")

    def expire(self, person):
        go_idle(person)

    def send_back(self, person):
        returns.return_annotation(self.study.reviewer.member, self.own(person).pk, "Say more")

    def suspend(self, person):
        members.change_member(person.member, by=None, suspended=True)

    def reinstate(self, person):
        members.change_member(person.member, by=None, suspended=False)

    def assign(self, person):
        steering.assign(self.study.admin.member, person.member, self.log())

    def release(self, person):
        steering.release(self.study.admin.member, person.member, self.own(person).log)

    def ask_for_more(self, person):
        logs = self.study.project.logs.filter(pk=self.log().pk)
        steering.steer_logs(self.study.admin.member, logs, extra_opinions=1)

    def retire_or_restore(self, person):
        log = self.log()
        logs = self.study.project.logs.filter(pk=log.pk)
        steering.steer_logs(self.study.admin.member, logs, retired=not log.retired)

    def cap(self, person):
        members.change_member(person.member, by=None, cap=self.random.choice([0, 0, 2]))

    WEIGHTS = {
        **{claim: 12, type: 3, submit: 3, skip: 1, expire: 3, send_back: 3},
        **{suspend: 3, reinstate: 8, assign: 2, release: 1, ask_for_more: 0.5},
        **{retire_or_restore: 0.5, cap: 1},
    }

    def step(self):
        [deed] = self.random.choices(list(self.WEIGHTS), list(self.WEIGHTS.values()))
        with suppress(Refusal):
            deed(self, self.random.choice(self.people))
            self.done[deed] += 1


@pytest.mark.parametrize("seed", range(5))
def test_no_log_passes_its_target_and_nobody_is_on_one_twice(study, seed):
    study.set(annotators_per_log=TARGET)
    study.add_logs("log0")
    history = History(study, seed)
    for _ in range(250):
        history.step()
        for log in study.project.logs.all():
            voters = Submission.objects.filter(annotation__log=log).values("annotation__member")
            assert log.submitted == voters.distinct().count()
            assert taken(study, log.name) <= TARGET + log.extra_opinions
    pairs = list(Annotation.objects.values_list("log", "member"))
    assert len(pairs) == len(set(pairs))
    assert len(history.done) >= len(History.WEIGHTS) - 2, "the history hardly did anything"
