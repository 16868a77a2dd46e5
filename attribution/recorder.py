"""Writes an event log, for an agent system that has no tracing.

It needs only the standard library, so this one file can be copied into another project.
"""

import dataclasses
import functools
import inspect
import json
import math
import os
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar, cast

if sys.platform != "win32":
    import fcntl

Tool = TypeVar("Tool", bound=Callable[..., Any])

_DEEPEST = 80


@dataclasses.dataclass
class Call:
    """A tool call under way. Set `result`, or `error` for a failure that raises nothing."""

    agent: str
    tool: str
    id: str
    started: float
    result: object = None
    error: object = None


class Recorder:
    """One run. Each event is one line, written at once, and becomes one step of the log.

    Threads may share a recorder, and recorders in any process may share a file. One that is given
    another's `session` and no task adds to that run.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        task: str | None = None,
        *,
        agents: Mapping[str, str] | None = None,
        session: str | None = None,
        task_id: str | None = None,
        metadata: Mapping[str, object] | None = None,
    ) -> None:
        self.path = Path(path).absolute()
        self.session = str(uuid.uuid4() if session is None else session)
        self._latest = datetime.now(UTC)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if task is not None:
            facts = {"task_id": task_id, "agents": agents, "metadata": metadata}
            self._record("user", "TASK", task=task, **facts)
        elif agents or task_id or metadata:
            raise ValueError("agents, task_id and metadata are recorded with a task; give one")

    def instructions(self, agent: str, text: str) -> None:
        """For an agent that joins later, or whose instructions change."""
        self._record(agent, "INSTRUCTIONS", instructions=text)

    def reasoning(self, agent: str, text: object, *, model_input: object = None) -> None:
        self._record(agent, "REASONING", text=text, model_input=model_input)

    def decision(
        self, agent: str, text: object, *, reasoning: object = None, model_input: object = None
    ) -> None:
        self._record(agent, "DECISION", text=text, reasoning=reasoning, model_input=model_input)

    def message(
        self, agent: str, text: object, *, to: str | None = None, model_input: object = None
    ) -> None:
        self._record(agent, "MESSAGE_SENT", text=text, recipient=to, model_input=model_input)

    def state(self, agent: str, snapshot: object) -> None:
        self._write(agent, "STATE_SNAPSHOT", _plain(snapshot))

    def error(self, agent: str, error: object) -> None:
        """A failure outside any tool, such as a model call that timed out."""
        self._record(agent, "ERROR", error=error)

    def final_answer(
        self, agent: str, answer: object, *, success: bool | None = None, expected: object = None
    ) -> None:
        self._record(
            agent, "FINAL_ANSWER", answer=answer, success=success, expected_answer=expected
        )

    def tool_call(self, agent: str, tool: str, arguments: object = None) -> Call:
        call_id = uuid.uuid4().hex
        self._record(agent, "TOOL_CALL", tool=tool, arguments=arguments, call_id=call_id)
        return Call(agent, tool, call_id, time.perf_counter())

    def tool_result(self, call: Call, result: object = None, *, error: object = None) -> None:
        self._record(
            call.agent,
            "TOOL_RESULT",
            tool=call.tool,
            call_id=call.id,
            result=result,
            error=error,
            status="ok" if error is None else "error",
            duration=round(time.perf_counter() - call.started, 6),
        )

    @contextmanager
    def calling(self, agent: str, tool: str, arguments: object = None) -> Iterator[Call]:
        """Records the call, then its result and duration. An exception is recorded and goes on."""
        call = self.tool_call(agent, tool, arguments)
        try:
            yield call
        except BaseException as error:
            call.error = error
            raise
        finally:
            self.tool_result(call, call.result, error=call.error)

    def tool(self, agent: str, name: str | None = None) -> Callable[[Tool], Tool]:
        """A decorator that records each call of a function, plain or async."""

        def decorate(function: Tool) -> Tool:
            tool = name or str(getattr(function, "__name__", type(function).__name__))

            def plain(*args: Any, **kwargs: Any) -> Any:
                with self.calling(agent, tool, _arguments(function, args, kwargs)) as call:
                    call.result = function(*args, **kwargs)
                return call.result

            async def awaited(*args: Any, **kwargs: Any) -> Any:
                with self.calling(agent, tool, _arguments(function, args, kwargs)) as call:
                    call.result = await function(*args, **kwargs)
                return call.result

            wrapper = awaited if inspect.iscoroutinefunction(function) else plain
            return cast(Tool, functools.wraps(function)(wrapper))

        return decorate

    def _record(self, agent: str, event_type: str, **content: object) -> None:
        given = {key: _plain(value) for key, value in content.items() if value is not None}
        self._write(agent, event_type, given)

    def _write(self, agent: str, event_type: str, content: object) -> None:
        event = {"agent_id": _plain(agent), "event_type": event_type, "content": content}
        # The line goes out in one write to a file opened for appending, so lines never mix.
        with _lock, self.path.open("ab+") as file:
            if sys.platform != "win32":
                with suppress(OSError):  # some network file systems have no locks
                    fcntl.lockf(file, fcntl.LOCK_EX)
            # A clock that is set back must not reorder the run.
            self._latest = max(self._latest, datetime.now(UTC))
            timestamp = self._latest.isoformat(timespec="microseconds")
            event = {"timestamp": timestamp, **event, "context": {"session_id": self.session}}
            line = json.dumps(event, ensure_ascii=False) + "\n"
            if size := file.seek(0, os.SEEK_END):
                file.seek(size - 1)
                if file.read(1) != b"\n":  # a writer was killed in mid-line
                    line = "\n" + line
            file.write(line.encode(errors="backslashreplace"))


def _arguments(function: Callable[..., Any], args: Any, kwargs: Any) -> dict[str, Any]:
    try:
        bound = inspect.signature(function).bind(*args, **kwargs).arguments
    except (TypeError, ValueError):
        return {"args": args, "kwargs": kwargs}
    return {name: value for name, value in bound.items() if name not in ("self", "cls")}


def _plain(value: Any, within: tuple[int, ...] = ()) -> object:
    """The value as JSON can hold it. What it cannot hold is described in text."""
    try:
        if value is None or isinstance(value, str | bool):
            return value
        if isinstance(value, int | float):
            return value if abs(value) < 2**63 and math.isfinite(value) else str(value)
        if isinstance(value, BaseException):
            return f"{type(value).__name__}: {value}".removesuffix(": ")
        if id(value) in within or len(within) > _DEEPEST:
            return "[itself]" if id(value) in within else "[nested too deeply]"
        within = (*within, id(value))
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            fields = (field.name for field in dataclasses.fields(value) if field.repr)
            value = {name: getattr(value, name) for name in fields}
        elif hasattr(type(value), "model_dump"):
            value = value.model_dump()
        if isinstance(value, Mapping):
            plain = {str(key): _plain(item, within) for key, item in list(value.items())}
            return plain if len(plain) == len(value) else repr(value)
        if isinstance(value, list | tuple | set | frozenset):
            return [_plain(item, within) for item in list(value)]
        return str(value)
    except Exception:  # recording must not break the system that is being recorded
        return f"[a {type(value).__name__} that could not be recorded]"


def _renew_lock() -> None:
    """A forked child must not wait for a thread that only its parent has."""
    global _lock
    _lock = threading.RLock()


_lock = threading.RLock()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_renew_lock)
