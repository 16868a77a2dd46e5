"""Findings, in the words and the shapes of the agreement page's charts."""

from collections.abc import Mapping
from dataclasses import dataclass

from annotate.agreement import display
from annotate.agreement.pictures.chart import Chart, Measure, Number, Row
from attribution.comparison.findings import Finding, Group


@dataclass(frozen=True)
class Signed(Measure):
    drawn: bool = False

    def write(self, value: float) -> str:
        written = f"{value:+.1%}" if self.share else f"{value:+.1f}"
        return written.replace("-", "−") if written.strip("+-0.%") else written[1:]


@dataclass(frozen=True)
class Score(Measure):
    def write(self, value: float) -> str:
        return f"{value:.3f}"


@dataclass(frozen=True)
class SignedScore(Signed):
    def write(self, value: float) -> str:
        return f"{value:+.3f}".replace("-", "−") if round(value, 3) else "0.000"


@dataclass(frozen=True)
class Look:
    title: str
    of_groups: Mapping[str, Measure]
    of_all: Mapping[str, Measure]


_RECALL = {"recall": Measure("Found"), "chance": Measure("By chance")}
LOOKS = {
    "parity": Look(
        "Human parity",
        {
            "run": Score("The run"),
            "people": Score("A held-out annotator"),
            "difference": SignedScore("Run less annotator"),
        },
        {},
    ),
    "recall": Look("Recall", _RECALL, {}),
    "consensus": Look("Recall by consensus", _RECALL, {}),
    "length": Look("Recall by log length", _RECALL, {}),
    "category": Look("Recall by category", _RECALL, {}),
    "timing": Look(
        "When it blames",
        {"logs": Measure("Logs, by where its top step falls")},
        {
            "steps": Signed("Later than people, in steps", share=False),
            "random_steps": Signed("A random step would be", share=False),
            "share": Signed("Later, as a share of the log"),
            "random_share": Signed("A random step would be"),
        },
    ),
    "agent": Look(
        "Whom it blames",
        {
            "run": Measure("The run’s blame"),
            "people": Measure("The people’s"),
            "difference": Signed("Run less people"),
            "steps": Measure("Its share of a log’s steps", drawn=False),
        },
        {},
    ),
    "calibration": Look(
        "Calibration",
        {"marked": Measure("Marked by people"), "confidence": Measure("Mean confidence")},
        {
            "difference": Signed("Confidence less the share marked"),
            "brier": Score("Brier score"),
            "ece": Score("Expected calibration error"),
        },
    ),
    "disagreement": Look(
        "Disagreement",
        {
            "samples": Measure("Its samples"),
            "annotators": Measure("The annotators"),
            "difference": Signed("Samples less annotators"),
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
    rows = tuple(
        Row(
            group.name,
            {"step": group.steps, "log": group.logs} if group.steps else {"log": group.logs},
            tuple(
                Number(measure, group.numbers[key])
                for key, measure in look.of_groups.items()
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
