"""Gaps in plain words."""

from dataclasses import dataclass

from attribution.counting import counted
from attribution.scoring.gaps import Gap, Verdict
from attribution.scoring.glossary import Term

_WORDS: dict[Verdict, tuple[str, str]] = {
    "ahead": ("Ahead", "good"),
    "behind": ("Behind", "bad"),
    "within noise": ("Within noise", ""),
    "too few logs": ("Too few logs to tell", ""),
}


@dataclass(frozen=True)
class Difference:
    term: Term
    gap: Gap

    @property
    def verdict(self) -> str:
        return _WORDS[self.gap.verdict][0]

    @property
    def tone(self) -> str:
        return _WORDS[self.gap.verdict][1]

    @property
    def value(self) -> str:
        value = self.gap.difference.value
        return "–" if value is None else self.term.gap(value) + self.term.unit

    @property
    def interval(self) -> str:
        low, high = self.gap.difference.low, self.gap.difference.high
        if low is None or high is None:
            return "no interval"
        return f"{self.term.gap(low)} to {self.term.gap(high)}"

    @property
    def summary(self) -> str:
        return f"{self.verdict.lower()} ({self.value}, {self.interval})"

    def sentence(self, first: str, second: str) -> str:
        gap, on = self.gap, f"{self.term.name}:"
        if gap.verdict in ("ahead", "behind"):
            leader, other = (first, second) if gap.verdict == "ahead" else (second, first)
            return f"{on} {leader} is ahead of {other} by more than noise."
        if not gap.wins + gap.losses:
            return f"{on} {first} and {second} score the same on every log."
        if gap.verdict == "too few logs":
            differing = counted(gap.wins + gap.losses, "log")
            return f"{on} {first} and {second} differ on only {differing}, too few to tell."
        return (
            f"{on} the gap between {first} and {second} could be noise. "
            "That does not show that they are equally good."
        )
