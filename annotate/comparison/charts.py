"""Findings, in the words and the shapes of the agreement page's charts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from annotate.agreement import display
from annotate.agreement.pictures.chart import Chart, Measure, Number, Row
from attribution.comparison.findings import Finding, Group


@dataclass(frozen=True)
class Figure(Measure):
    """Two with one name are one series, however each is written."""

    form: str = field(default=".1%", compare=False)

    def write(self, value: float) -> str:
        written = format(value, self.form)
        return written.replace("-", "−") if written.strip("+-0.%") else written.lstrip("+-")


def _signed(name: str, form: str = ".1%") -> Figure:
    return Figure(name, drawn=False, form=f"+{form}")


def _parity(form: str) -> dict[str, Measure]:
    return {
        "run": Figure("The run", form=form),
        "people": Figure("A held-out annotator", form=form),
        "difference": _signed("Run less annotator", form),
    }


@dataclass(frozen=True)
class Look:
    title: str
    of_groups: Mapping[str, Measure]
    of_all: Mapping[str, Measure]


_RECALL = {"recall": Measure("Found"), "chance": Measure("By chance")}
LOOKS = {
    "parity": Look("Human parity", _parity(".1%"), {}),
    "recall": Look("Recall", _RECALL, {}),
    "consensus": Look("Recall by consensus", _RECALL, {}),
    "length": Look("Recall by log length", _RECALL, {}),
    "category": Look("Recall by category", _RECALL, {}),
    "timing": Look(
        "When it blames",
        {"logs": Measure("Logs, by where its top step falls")},
        {
            "steps": _signed("Later than people, in steps", ".1f"),
            "random_steps": _signed("A random step would be", ".1f"),
            "share": _signed("Later, as a share of the log"),
            "random_share": _signed("A random step would be"),
        },
    ),
    "agent": Look(
        "Whom it blames",
        {
            "run": Measure("The run’s blame"),
            "people": Measure("The people’s"),
            "difference": _signed("Run less people"),
            "steps": Measure("Its share of a log’s steps", drawn=False),
        },
        {},
    ),
    "calibration": Look(
        "Calibration",
        {"marked": Measure("Marked by people"), "confidence": Measure("Mean confidence")},
        {
            "difference": _signed("Confidence less the share marked"),
            "brier": Figure("Brier score", form=".3f"),
            "ece": Figure("Expected calibration error", form=".3f"),
        },
    ),
    "disagreement": Look(
        "Disagreement",
        {
            "samples": Measure("Its samples"),
            "annotators": Measure("The annotators"),
            "difference": _signed("Samples less annotators"),
        },
        {},
    ),
}


@dataclass(frozen=True)
class Drawn:
    name: str
    title: str
    finding: Finding
    numbers: list[Number]
    series: list[Measure]
    rows: list[tuple[Group, Row, list[display.Bar]]]


def draw(name: str, finding: Finding) -> Drawn:
    look = LOOKS[name]

    def measures(group: Group) -> Mapping[str, Measure]:
        return _parity(".3f") if name == "parity" and "nDCG" in group.name else look.of_groups

    rows = tuple(
        Row(
            group.name,
            {"log": group.logs},
            tuple(
                Number(measure, group.numbers[key])
                for key, measure in measures(group).items()
                if key in group.numbers
            ),
        )
        for group in finding.groups
    )
    chart = Chart(name, look.title, finding.sentence, finding.basis, "", rows)
    bars = zip(finding.groups, display.bars(chart), strict=True)
    return Drawn(
        name=name,
        title=look.title,
        finding=finding,
        numbers=[Number(m, finding.numbers[key]) for key, m in look.of_all.items() if finding.logs],
        series=chart.series,
        rows=[(group, row, drawn) for group, (row, drawn) in bars],
    )


def bar_choices(findings: Mapping[str, Finding]) -> list[tuple[str, dict[str, str]]]:
    """For each chart, what its bars are called, by their key."""
    choices = []
    for name, finding in findings.items():
        bars = {}
        for group in finding.groups:
            bars[group.bar] = group.name
            bars |= {part.bar: f"{group.name}: {part.name}" for part in group.parts if part.logs}
        if bars:
            choices.append((LOOKS[name].title, bars))
    return choices
