"""Annotators who keep saving and submitting over HTTP, and remember what was acknowledged."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx2

from tests.faults.rig import ANNOTATORS, until
from tests.faults.studies import Study

_PAUSE_SECONDS = 0.2


class _Dismissed(Exception):
    pass


class Crowd:
    """Like the workspace, they send a request again until it is answered.

    No step is saved twice, so that no later save can cover up a lost one.
    """

    def __init__(self, site):
        self.site, self.study = site, Study(site, logs=400).with_logs()
        for name in ANNOTATORS:
            self.study.post("members/", name=name, screened=True)
        self.saves, self.submitted = {}, set()
        self.setbacks, self.surprises = [], []
        self.most_jobs = None  # if set, nobody starts a log while more jobs than this wait
        self._rounds = Counter()
        self._leaving, self._dismissed = threading.Event(), threading.Event()
        self._pool = ThreadPoolExecutor(len(ANNOTATORS))
        self._people = [self._pool.submit(self._work, name) for name in ANNOTATORS]

    def goes_on(self):
        """Wait until each of them has claimed, marked and submitted a log from now on."""
        before = self._rounds.copy()

        def gone_on():
            for person in self._people:
                assert not person.done(), person.exception() or self.surprises
            return all(self._rounds[name] > before[name] + 1 for name in ANNOTATORS)

        until(gone_on, "labelling went on")

    def meets(self, setback):
        until(lambda: setback in self.setbacks, f"an annotator met {setback}")

    def leave(self):
        """Each finishes their log first."""
        self._leaving.set()
        until(lambda: all(person.done() for person in self._people), "the annotators finished")
        for person in self._people:
            person.result()

    def dismiss(self):
        self._dismissed.set()
        self._pool.shutdown()

    def _work(self, name):
        own = 1 + 2 * ANNOTATORS.index(name)
        with self.site.client(name) as client:
            while not self._leaving.is_set():
                if self.most_jobs and len(self.site.unfinished()) > self.most_jobs:
                    if self._dismissed.wait(1):
                        raise _Dismissed
                    continue
                id = self._send(client, "POST", f"projects/{self.study.slug}/next/")["id"]
                # They agree on step 0 in the same words, so that no model has to merge it.
                for step, reason in ((0, "A poor plan"), (own, f"{name} doubts it in {id}")):
                    mark = {"reason": reason, "ideal_action": "Look again", "revision": 0}
                    self._send(client, "PUT", f"annotations/{id}/marks/{step}/", json=mark)
                    self.saves[id, step] = reason
                for _ in range(2):  # as if the first answer had been lost
                    self._send(client, "POST", f"annotations/{id}/submit/")
                    self.submitted.add(id)
                self._rounds[name] += 1

    def _send(self, client, method, path, **options):
        while not self._dismissed.wait(_PAUSE_SECONDS):
            try:
                reply = client.request(method, path, **options)
            except httpx2.TransportError:
                self.setbacks.append("no answer")
                continue
            if reply.status_code == 200:
                return reply.json()
            if reply.status_code == 503 and reply.headers.get("Retry-After"):
                self.setbacks.append("503")
            else:
                self.surprises.append(f"{method} {path}: {reply.status_code} {reply.text[:200]}")
        raise _Dismissed
