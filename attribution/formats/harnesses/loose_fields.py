"""An object whose fields people name as they like, and what is left when the known are taken."""

from typing import Any

from attribution.formats.digging import name_in, number_in, text_in
from attribution.formats.spelling import plain_key, says_nothing, yes_or_no

_OK = {"ok", "success", "succeeded", "successful", "passed"}
_FAILED = {"error", "failed", "failure", "fail", "timeout", "timed_out", "exception"}
_SECONDS_IN = {
    **dict.fromkeys(("duration", "duration_s", "duration_seconds", "execution_time"), 1),
    **dict.fromkeys(("duration_ms", "latency_ms", "elapsed_ms", "execution_time_ms"), 1000),
}


class LooseFields:
    """Names are tried in order, in the first object and then in the next."""

    def __init__(self, *objects: dict[str, Any]) -> None:
        self._objects = [dict(each) for each in objects]
        self._spellings = [{plain_key(key): key for key in each} for each in objects]

    def take(self, *names: str, kinds: Any = object) -> Any:
        for fields, spellings in zip(self._objects, self._spellings, strict=True):
            for key in (spellings[name] for name in names if name in spellings):
                if fields.get(key) is not None and isinstance(fields[key], kinds):
                    return fields.pop(key)
        return None

    def take_name(self, *names: str) -> str:
        return name_in(self.take(*names, kinds=str | int))

    def take_duration(self) -> float | None:
        for name, in_a_second in _SECONDS_IN.items():
            length = number_in(self.take(name, kinds=int | float))
            if length is not None and length >= 0:
                return length / in_a_second
        return None

    def take_outcome(self, *, done_is_ok: bool = True) -> tuple[str | None, str]:
        """The status, where the fields give one, and their words on what went wrong."""
        error = self.take("error", "exception", "error_message", "is_error")
        success = self.take("success", "succeeded", "ok", "is_correct", kinds=int | str)
        status = text_in(self.take("status", kinds=str))
        word, passed = plain_key(status), yes_or_no(text_in(success))
        is_none = says_nothing(error) and word not in _FAILED
        words = [error] if error and error is not True and not is_none else []
        failed = bool(words) or error is True or passed is False or word in _FAILED
        ok = passed or word in _OK
        ok = ok or (done_is_ok and (error is False or word in ("completed", "done")))
        if word not in {"", "error", "completed", "done", *_OK}:
            words.append(f"status: {status}")
        if success is not None and passed is None:
            words.append(f"success: {success}")
        return "error" if failed else "ok" if ok else None, "\n\n".join(map(text_in, words))

    def rest(self, position: int = 0) -> dict[str, Any]:
        return {key: value for key, value in self._objects[position].items() if value is not None}


def spelled_out(fields: dict[str, Any]) -> list[str]:
    return [f"{key}: {text_in(value)}" for key, value in fields.items()]
