"""What the scale benchmark times, and as whom."""

import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django.db import connections
from django.test import Client
from django.utils import timezone

from annotate.jobs import running
from annotate.jobs.models import Job, JobState
from annotate.labeling import assignment
from annotate.logs.models import Log
from annotate.projects.models import Member, User
from benchmarks import scale_study
from benchmarks.rows import Row, timed

_TARGET = 2
_AT = "/projects/study/"
_STAFF = ("admin", "researcher")
_DEFERRED = {
    "the agreement snapshot": "results/",
    "the dashboard's totals": "dashboard/",
    "the annotators' totals": "dashboard/annotators/",
    "the leaderboard, on a run of a fifteenth of the logs": "leaderboard/",
}
_PAGES = {
    "Log list": (f"{_AT}logs/", _STAFF),
    "Log list, last page": (f"{_AT}logs/?page=999999", ("admin",)),
    "Log list, not started": (f"{_AT}logs/?state=new", ("admin",)),
    "Log list, of one split": (f"{_AT}logs/?split=test", ("admin",)),
    "Dashboard": (f"{_AT}dashboard/", _STAFF),
    "Annotators": (f"{_AT}dashboard/annotators/", ("admin", "reviewer")),
    "Results": (f"{_AT}results/", _STAFF),
    "Agreement in the API": (f"/api/v1{_AT}agreement/", _STAFF),
    "Leaderboard": (f"{_AT}leaderboard/", _STAFF),
}

Work = Callable[[], object]


class Site:
    """One database, with its own connection and signed-in people."""

    def __init__(self, database: str) -> None:
        self.connection = connections["default"].copy()
        self.connection.settings_dict["NAME"] = database
        self._clients: dict[str, Client] = {}
        self._draw = random.Random(2)

    def enter(self) -> None:
        connections["default"] = self.connection
        # A job renews its lease from another thread, with a new connection.
        connections.settings["default"]["NAME"] = self.connection.settings_dict["NAME"]

    def call(self, who: str, method: str, path: str, status: int = 200) -> Work:
        if who not in self._clients:
            self._clients[who] = Client(headers={"host": "127.0.0.1"})
            self._clients[who].force_login(User.objects.get(username=who))

        def request() -> None:
            reply = self._clients[who].generic(method, path)
            if reply.status_code != status or reply.get("Location") == _AT:
                raise RuntimeError(f"{who} got {reply.status_code} from {path}")

        return request

    def page(self, who: str, path: str) -> Work:
        return self.call(who, "GET", path)

    def next_log(self, who: str) -> Work:
        if assignment.drafts_of(Member.objects.get(name=who)).exists():
            self.submission(who)()
        return self.call(who, "POST", f"{_AT}next/", status=302)

    def submission(self, who: str) -> Work:
        """With every job that it causes, and that those cause, but none that a reader asked for."""
        draft = assignment.next_annotation(Member.objects.get(name=who))
        assert draft is not None
        scale_study.fill(draft, self._draw)
        submit = self.call(who, "POST", f"/api/v1/annotations/{draft.pk}/submit/")
        caused = Job.objects.filter(state=JobState.QUEUED, created_at__gte=timezone.now())

        def work() -> None:
            submit()
            while job := caused.order_by("pk").first():
                running.run(job.pk, early=True)

        return work

    def unopened_results(self, who: str) -> Work:
        """Of a complete log, which they thereby give up."""
        others = Log.objects.filter(submitted__gte=4).exclude(annotations__member__name=who)
        log = others.exclude(exposures__member__name=who).latest("pk")
        return self.page(who, f"{_AT}logs/{log.pk}/results/")

    def deferred(self, path: str) -> float:
        self.enter()
        scale_study.run_jobs()
        self.page("admin", _AT + path)()
        return timed(scale_study.run_jobs)


def compare(large: Site, small: Site, rounds: int) -> Iterator[Row]:
    for what, path in _DEFERRED.items():
        note = "A job, which runs only for a reader and then rests for three times as long."
        yield Row(f"Counting {what}", large.deferred(path), small.deferred(path), "s", None, note)
    for site in (large, small):
        site.enter()
        site.page("reviewer", f"{_AT}dashboard/annotators/")()
        scale_study.run_jobs()
    yield from compare_requests(large, small, rounds)


def compare_requests(large: Site, small: Site, rounds: int) -> Iterator[Row]:
    works: dict[str, Callable[[Site], Work]] = {
        "Next log, as annotator": partial(Site.next_log, who="p5"),
        "Next log, as admin": partial(Site.next_log, who="admin"),
        "One submission with its refresh": partial(Site.submission, who="p6"),
        "A log's results, as admin": partial(Site.unopened_results, who="admin"),
    }
    for name, (path, roles) in _PAGES.items():
        works |= {f"{name}, as {who}": partial(Site.page, who=who, path=path) for who in roles}
    for name, prepare in works.items():
        taken = defaultdict(list)
        for site in (large, small) * (rounds + 1):
            site.enter()
            taken[site].append(_time(site, prepare(site)))
        # The first round warms the caches.
        (took, asked), (floor, fewer) = (
            map(statistics.median_low, zip(*taken[site][1:], strict=True))
            for site in (large, small)
        )
        yield Row(name, took, floor, "ms", _TARGET)
        yield Row("  Its queries", asked, fewer, "", 1)


def _time(site: Site, work: Work) -> tuple[float, int]:
    queries = 0

    def count(execute: Callable[..., Any], *statement: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*statement)

    with site.connection.execute_wrapper(count):
        seconds = timed(work)
    return seconds * 1000, queries
