"""What a run is scored against: a release, the logs' references, or the live gold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from annotate.gold import selection
from annotate.jobs.running import Progress
from annotate.labeling.queries import left_out_labels
from annotate.logs import census, storage
from annotate.logs.models import Log
from annotate.logs.queries import partial_counts
from annotate.projects.models import Project
from annotate.refusals import Invalid
from annotate.releases import files
from annotate.releases.models import Release
from attribution import logs as values
from attribution.about import About
from attribution.scoring.outlines import Outline, outline

LIVE, REFERENCES = "live", "references"
_LOGS_AT_ONCE = 50


@dataclass(frozen=True)
class Basis:
    project: Project
    key: str
    """live, live:N for logs with N annotations or more, references, or release:NAME."""
    label: str
    """For the middle of a sentence."""
    least: int | None = None
    release: Release | None = None

    def logs(self, split: str = "") -> QuerySet[Log]:
        """Those that it may have an answer for."""
        logs = files.logs_of(self.release) if self.release else logs_in(self.project)
        if self.least:
            logs = logs.filter(submitted__gte=self.least)
        elif not self.release:
            logs = logs.filter(details__contains='"references":[{')
        return logs.filter(split=split) if split else logs

    def each(self, logs: QuerySet[Log], progress: Progress) -> Iterator[values.Log]:
        """Some of its `logs`, whole. They are `GoldLog`s, unless it is the references."""
        if self.release:
            yield from files.each_log(self.release, logs, progress)
        elif self.least:
            yield from selection.each_gold(logs, progress)
        else:
            log_ids = list(logs.order_by("pk").values_list("pk", flat=True))
            for start in range(0, len(log_ids), _LOGS_AT_ONCE):
                progress(start / len(log_ids))
                chunk = Log.objects.filter(pk__in=log_ids[start : start + _LOGS_AT_ONCE])
                yield from storage.load(list(chunk.order_by("pk")))

    def outlines(self, split: str, progress: Progress) -> list[values.Log]:
        """Its logs with their labels, but nothing of their steps except the speakers."""
        return [_outline(log) for log in self.each(self.logs(split), progress)]

    def answers(self, split: str, progress: Progress) -> list[Outline]:
        """All that scores need, which is no text at all."""
        return [outline(log) for log in self.each(self.logs(split), progress)]

    def left_out(self, split: str = "") -> dict[str, int]:
        """How many logs of the split are not among its `logs`, for each reason."""
        rest = self.project.logs.filter(synthetic=False).exclude(
            pk__in=self.logs(split).values("pk")
        )
        rest = rest.filter(split=split) if split else rest
        if self.release:
            reasons = {f"not in {self.release.name}": rest.count()}
        else:
            why = _too_few(self.least) if self.least else "no reference"
            retired = rest.filter(retired=True).count()
            reasons = {why: rest.count() - retired, selection.RETIRED: retired}
        return {why: logs for why, logs in reasons.items() if logs}

    def left_out_annotators(self, split: str = "") -> dict[str, int]:
        """The pseudonyms whose labels an admin has left out of it, with their annotations."""
        if self.release:
            return About.model_validate(self.release.about).study.left_out_annotators
        where = {"log__split": split} if split else {}
        return left_out_labels(self.project, **where) if self.least else {}

    def version(self) -> object:
        """Changes whenever its answers, or the logs that it leaves out, may have."""
        return [self.key, self.least, census.version(self.project, labels=bool(self.least))]


def logs_in(project: Project, split: str = "") -> QuerySet[Log]:
    """What a run of this split, or of the whole project, is expected to cover."""
    logs = project.logs.filter(retired=False)
    return logs.filter(split=split) if split else logs


def named(project: Project, key: str) -> Basis:
    if key == REFERENCES:
        return Basis(project, key, "the logs’ imported references")
    if live := re.fullmatch(r"live(?::([1-9][0-9]?))?", key):
        least = int(live[1] or project.annotators_per_log)
        label = f"the live gold of logs with {least} or more annotations"
        return Basis(project, key, label, least=least)
    releases = {f"release:{release.name}": release for release in _frozen(project)}
    if release := releases.get(key):
        return Basis(project, key, f"the release {release.name}", release=release)
    known = ", ".join([LIVE, "live:N (logs with N or more annotations)", REFERENCES, *releases])
    raise Invalid("against", f"A run is scored against one of: {known}.")


def offered(project: Project, chosen: Basis | None = None) -> list[Basis]:
    """The best first. The live gold is among them even while it is empty, as is one `chosen`."""
    fewer = partial_counts(project)
    keys = [LIVE, *(f"release:{release.name}" for release in _frozen(project)), REFERENCES]
    bases = [named(project, key) for key in (*keys, *(f"live:{n}" for n in fewer))]
    filled = [basis for basis in bases if basis.logs().exists()]
    return list({basis.key: basis for basis in (*filled, bases[0], chosen) if basis}.values())


def _frozen(project: Project) -> QuerySet[Release]:
    return project.releases.filter(frozen_at__isnull=False)


def _too_few(least: int) -> str:
    return f"fewer than {least} annotations" if least > 1 else "unlabelled"


def _outline(log: values.Log) -> values.Log:
    speakers = {step.agent: values.Step(agent=step.agent, content="") for step in log.steps}
    steps = tuple(speakers[step.agent] for step in log.steps)
    return log.model_copy(update={"steps": steps, "task": "", "agents": (), "metadata": {}})
