"""Diagnoses as one HTML file. It needs no settings, database or home folder."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from django.template import Context, Engine
from django.utils.safestring import SafeString

from annotate import BUNDLE
from annotate.diagnosis.display import shown
from annotate.logs import reading
from attribution.diagnosis import Diagnosis, diagnosis_of
from attribution.formats import clean_text
from attribution.labels import Prediction
from attribution.logs import Log, Step

_STYLES = ("site/base.css", "diagnosis/diagnosis.css", "diagnosis/file.css")
_OPENING = 1_500
_LONGEST = 100_000


@dataclass(frozen=True)
class _Cited:
    number: int
    step: Step
    about: str
    ranks: list[int]
    opening: str
    rest: str
    left_out: int
    given: str


def html_report(items: Sequence[tuple[Log, Sequence[Prediction]]], planned: int = 0) -> str:
    """`planned` is how many samples each log should have, so that missing ones are reported."""
    return file_of([(log, diagnosis_of(log, samples, planned)) for log, samples in items])


def file_of(diagnoses: Sequence[tuple[Log, Diagnosis]]) -> str:
    styles = "".join((BUNDLE / "static" / name).read_text(encoding="utf-8") for name in _STYLES)
    context = {
        "styles": SafeString(styles),
        "digest": base64.b64encode(hashlib.sha256(styles.encode()).digest()).decode(),
        "logs": [
            (shown(log, found, f"log-{place}-"), _cited(log, found))
            for place, (log, found) in enumerate(diagnoses, start=1)
        ],
    }
    template = _engine().get_template("diagnosis/file.html")
    return clean_text(template.render(Context(context, use_l10n=False, use_tz=False)))


@cache
def _engine() -> Engine:
    return Engine(dirs=[str(BUNDLE / "templates")], builtins=["annotate.site.filters"])


def _cited(log: Log, found: Diagnosis) -> list[_Cited]:
    inputs = {quoted.step for quoted in found.quoted() if quoted.in_input}
    cited = []
    for number in found.cited():
        step = log.steps[number]
        text = reading.raw_text(step)
        cited.append(
            _Cited(
                number,
                step,
                about=reading.about(step),
                ranks=[each.rank for each in found.blamed if each.step == number and each.rank],
                opening=text[:_OPENING],
                rest=text[_OPENING:_LONGEST],
                left_out=max(len(text) - _LONGEST, 0),
                given=(step.model_input or "") if number in inputs else "",
            )
        )
    return cited
