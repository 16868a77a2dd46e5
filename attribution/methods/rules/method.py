"""Every rule's hits, as one ranking."""

from collections import Counter
from typing import NamedTuple

from pydantic import Field, field_validator

from attribution.counting import counted
from attribution.findings import Check
from attribution.labels import PredictedStep
from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry
from attribution.methods.method import Method
from attribution.methods.rules import (
    custom,
    lost_value,
    repeated_decision,
    two_senses,
    unhandled_error,
    unsupported_answer,
)
from attribution.methods.rules.hits import Hit
from attribution.methods.rules.rule import MOST_RULES, Rule, require_distinct
from attribution.methods.rules.turns import Story
from attribution.methods.settings import Options, Settings

BUILT_IN = (
    lost_value.RULE,
    two_senses.RULE,
    unhandled_error.RULE,
    repeated_decision.RULE,
    unsupported_answer.RULE,
)
_MOST_STEPS = 20
_OWN, _CAUSE, _SYMPTOM = range(3)


class RulesOptions(Options):
    built_in: bool = Field(
        True, title="Built-in rules", description="Apply the five rules that need no set-up."
    )
    custom: tuple[Rule, ...] = Field(
        (), max_length=MOST_RULES, title="Your rules", description="Their hits rank first."
    )

    @field_validator("custom")
    @classmethod
    def _distinct(cls, rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
        require_distinct(rules)
        return rules


class _Found(NamedTuple):
    tier: int
    rule: str
    category: str
    hit: Hit


class Rules(Method):
    """A team's own rules rank first. Then the earlier step, as a fault only causes later ones."""

    name = "rules"
    summary = "Looks for known kinds of fault and quotes the evidence. It needs no model."
    needs_model = False
    options = RulesOptions

    def checked(self, settings: Settings) -> Settings:
        settings = super().checked(settings)
        if not (settings.options["built_in"] or settings.options["custom"]):
            raise ValueError("With the built-in rules off and none of your own, no rule is left.")
        return settings

    def diagnose(self, inquiry: Inquiry) -> list[PredictedStep]:
        found = sorted(_found(inquiry), key=lambda each: (each.tier, each.hit.step))
        by_step: dict[int, dict[str, _Found]] = {}
        for each in found:
            by_step.setdefault(each.hit.step, {}).setdefault(each.rule, each)
        ranked = [list(hits.values()) for hits in by_step.values()]
        if len(ranked) > _MOST_STEPS:
            inquiry.note(f"Rules hit {len(ranked):,} steps. The first {_MOST_STEPS} are listed.")
        if not ranked:
            inquiry.note("No rule fired. That does not show that the run was sound.")
        for rule, times in Counter(each.rule for hits in ranked for each in hits).items():
            listed = (hits[0].hit.step for hits in ranked[:_MOST_STEPS] if _has(hits, rule))
            inquiry.found("rules", tuple(listed), f"{rule}: {counted(times, 'hit')}.")
        return [_predicted(inquiry, hits) for hits in ranked[:_MOST_STEPS]]

    def estimate(self, inquiry: Inquiry) -> Estimate:
        return Estimate()


def _found(inquiry: Inquiry) -> list[_Found]:
    options, story = RulesOptions.model_validate(inquiry.settings.options), Story(inquiry.case)
    return [
        _Found(_OWN, rule.name, rule.category, hit)
        for rule in options.custom
        for hit in custom.apply(rule, story, inquiry.note)
    ] + [
        _Found(_SYMPTOM if rule.symptom else _CAUSE, rule.name, rule.category, hit)
        for rule in (BUILT_IN if options.built_in else ())
        for hit in rule.find(story)
    ]


def _has(hits: list[_Found], rule: str) -> bool:
    return any(each.rule == rule for each in hits)


def _predicted(inquiry: Inquiry, hits: list[_Found]) -> PredictedStep:
    """A rule holds or does not, so there is no confidence to give."""
    first = hits[0]
    return PredictedStep(
        step=first.hit.step,
        agent=inquiry.case.steps[first.hit.step].agent,
        category=first.category,
        reason="\n".join(f"{each.rule}: {each.hit.reason}" for each in hits),
        ideal_action="\n".join(dict.fromkeys(each.hit.ideal_action for each in hits)),
        quotations=tuple(dict.fromkeys(words for each in hits for words in each.hit.quotations)),
        check=Check(standing="unverified", text="A rule matched. Nothing was run again."),
    )
