"""Untrusted text as safe HTML. No word is dropped, and the browser is told to fetch nothing."""

from annotate.logs.markup.code import code_block
from annotate.logs.markup.prose import agent_text, guidelines

__all__ = ["agent_text", "code_block", "guidelines"]
