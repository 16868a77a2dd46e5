"""A model run against a slow loopback server, with one worker process and with two."""

import itertools
import time
from collections.abc import Iterator
from typing import Any

from benchmarks.rows import Choices, Row, interleaved
from benchmarks.served import Mode, installed, serving, short_logs
from tests.installation import wait_for
from tests.scripted_model import ScriptedModel, blaming

_WORK = "A model run with two workers against one"
_MODEL = "openai:slow"
_WARM_UP_SECONDS = 0.2


class _Runs:
    def __init__(self, api: Any, model: Any, logs: int) -> None:
        self._api, self._model, self._logs = api, model, logs
        self._numbers = itertools.count(1)

    def rate(self, reply_seconds: float) -> float:
        """Logs a second, from the request for the run until it is seen to be ready."""

        def slowly(request: object) -> object:
            time.sleep(reply_seconds)
            return blaming(2)(request)

        self._model.default = slowly
        self._model.requests.clear()
        order = {"name": f"Run {next(self._numbers)}", "method": "all-at-once", "models": [_MODEL]}
        began = time.perf_counter()
        reply = self._api.post("projects/study/new-run/", json=order | {"budget_tokens": 10**8})
        path = f"projects/study/runs/{reply.raise_for_status().json()['run']}/calls/"
        wait_for(lambda: len(self._model.requests) >= self._logs, 600)
        time.sleep(reply_seconds * 0.9)  # asking meanwhile would only take the workers' CPU
        found = wait_for(lambda: (run := self._api.get(path).json())["state"] != "working" and run)
        seconds = time.perf_counter() - began
        if found["failed"] or not found["done"] == len(self._model.requests) == self._logs:
            raise RuntimeError(f"The run did not make one call for each log: {found}")
        return self._logs / seconds


def measure(choices: Choices) -> Iterator[Row]:
    if not Mode.TEAM.available(_WORK):
        return
    logs, reply_seconds, rounds = (8, 0.5, 1) if choices.quick else (64, 1.0, 3)
    with installed(choices.scratch / "team", Mode.TEAM) as installation, ScriptedModel() as model:
        installation.env["RASHOMON_MODELS"] = f"{_MODEL} url={model.url}"
        installation.run("import", "study", short_logs(installation.folder, logs))
        installation.add_user("researcher", "--project", "study", "--role", "researcher")
        with serving(installation) as url:
            runs = _Runs(installation.api(url, "researcher"), model, logs)

            def with_two() -> float:
                with installation.process("worker") as second:
                    wait_for(lambda: "Waiting for jobs" in second.said())
                    runs.rate(_WARM_UP_SECONDS)  # a worker loads the model's SDK on its first call
                    return runs.rate(reply_seconds)

            two, one = interleaved(with_two, lambda: runs.rate(reply_seconds), rounds=rounds)
    note = f"{logs} logs, one call each, answered after {reply_seconds:g} s. Medians of {rounds}."
    yield Row(_WORK, two, one, "logs a second", 1.8, note, at_least=True)
