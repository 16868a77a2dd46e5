"""What is said about a trace outlives its raw spans, so it never shows a credential."""

from attribution import credentials
from attribution.logs import Log, Step


def masked(text: str) -> str:
    holder = Log(id="text", task=text, steps=(Step(agent="nobody", content=""),))
    return credentials.mask(holder)[0].task
