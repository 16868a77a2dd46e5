"""Logs that are lists of messages."""

from attribution.formats.conversations import api_messages, autogen, console, tau_bench
from attribution.formats.log_format import LogFormat

FORMATS: tuple[LogFormat, ...] = (
    tau_bench.FORMAT,
    autogen.FORMAT,
    api_messages.ANTHROPIC,
    api_messages.OPENAI,
    console.FORMAT,
)
