"""Recognising a tool's error by its text, for logs that keep no status."""

import re

_EXIT = re.compile(
    r"^[ \t]{0,8}(?:<returncode>|(?:the script ran, then |process |command )?"
    r"(?:exit ?code|return ?code|exit status|exited with (?:unix )?(?:exit )?(?:code|status))"
    r"[:= ]{1,3})(-?\d{1,4})",
    re.IGNORECASE | re.MULTILINE,
)
_TRACEBACK = re.compile(r"^(?:Code output: )?Traceback \(most recent call last\)", re.MULTILINE)
_EXCEPTION = re.compile(r"^[\w.]{0,80}(?:Error|Exception)\b.{0,200}", re.MULTILINE)
_OPENING = re.compile(
    r"\s{0,20}(?:(?:\w{1,20} )?(?:error|exception|[\w.]{1,60}(?-i:Error|Exception))(?: \d{3})?:"
    r"(?! ?(?:(?:none|null|0)\b|[\d.]{1,20}$))"
    r"|(?:an )?error (?:occurred|while|when|executing|calling)\b|fatal:|failed to\b"
    r"|\{\s{0,20}[\"']error[\"']: ?(?:[\"'][^\"']|\{\s{0,20}[\"']|true)"
    r"|(?:HTTP[/\d.]{0,4} )?[45]\d\d:? (?:bad|unauthori|forbidden|not found|too many|internal"
    r"|service|gateway|client error|server error)"
    r"|.{0,100}: (?:command not found|no such file or directory|permission denied))",
    re.IGNORECASE,
)


def error_in(output: str) -> tuple[int, int] | None:
    """Where it says that it failed. A page or a file that only mentions errors does not."""
    exits = list(_EXIT.finditer(output))
    if exits and not any(int(each[1]) for each in exits):
        return None
    sign = next((each for each in exits if int(each[1])), None) or _TRACEBACK.search(output)
    if sign:
        return (_EXCEPTION.search(output, sign.end()) or sign).span()
    return found.span() if (found := _OPENING.match(output)) else None


def opens_as_output(text: str) -> bool:
    """Whether a chat message is a program's output, whoever passes it on."""
    return bool(_EXIT.match(text) or _TRACEBACK.match(text) or text.startswith("Observation:"))
