"""A rule as a flat form."""

from typing import Any, get_args

from django import forms
from pydantic import ValidationError

from annotate.projects.forms import TypedField
from attribution.logs import StepKind
from attribution.methods.rules import Rule
from attribution.methods.rules.files import faults

PARTS = ("when", "before", "after")
_KINDS = [
    ("", "Any"),
    *((kind, kind.replace("_", " ").capitalize()) for kind in get_args(StepKind)),
]
_FAILED = {"": None, "yes": True, "no": False}
_CONDITIONS = ("agent", "recipient", "kind", "tool", "failed", "words", "pattern")


def _line(label: str, help_text: str = "", *, required: bool = False) -> forms.CharField:
    widget = forms.TextInput({"data-keep": True, "dir": "auto", "autocomplete": "off"})
    return forms.CharField(label=label, help_text=help_text, required=required, widget=widget)


def _choice(label: str, choices: list[tuple[str, str]]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False)


def _conditions() -> dict[str, forms.Field]:
    pattern = _line("Pattern", "A regular expression in RE2’s syntax, such as exitcode: [1-9]")
    pattern.strip = False
    return {
        "agent": _line("Agent"),
        "recipient": _line("Sent to"),
        "kind": _choice("Kind", _KINDS),
        "tool": _line("Tool"),
        "failed": _choice("Outcome", [("", "Any"), ("yes", "Failed"), ("no", "Did not fail")]),
        "words": TypedField(
            label="Words", rows=2, help_text="One phrase a line. The step has all."
        ),
        "pattern": pattern,
    }


class RuleForm(forms.Form):
    name = _line("Name", required=True)
    blame = _choice(
        "Step to blame",
        [("step", "The step itself"), ("before", "The earlier step"), ("after", "The later step")],
    )
    reason = TypedField(label="Why it is a fault", required=True)
    ideal_action = TypedField(label="Better action", required=True)
    category = _line("Category", "Optional.")
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)

    rule: Rule
    """Once it is valid."""

    def __init__(self, data: Any = None, fields: dict[str, Any] | None = None) -> None:
        """`fields` are those of a `Rule`, or some of them."""
        super().__init__(data, initial=_flat(fields or {}))
        for part in PARTS:
            own = _conditions()
            if part != "when":
                absent = _choice(
                    "Such a step", [("", "Must be there"), ("yes", "Must not be there")]
                )
                within = forms.IntegerField(
                    label="Steps away, at most", required=False, min_value=1
                )
                own = {"absent": absent, "within": within, **own}
            self.fields |= {f"{part}_{name}": field for name, field in own.items()}

    def parts(self) -> list[dict[str, Any]]:
        """For the page. A part that is in use starts open."""
        parts = []
        for part in PARTS:
            fields = [field for field in self if field.name.startswith(f"{part}_")]
            used = any(field.value() or field.errors for field in fields)
            parts.append({"name": part, "fields": fields, "used": used})
        return parts

    def clean(self) -> None:
        if self.errors:
            return
        typed = self.cleaned_data
        fields = {name: typed[name] for name in ("name", "reason", "ideal_action", "category")}
        fields |= {part: _nested(typed, part) for part in PARTS}
        try:
            self.rule = Rule.model_validate(fields | {"blame": typed["blame"] or "step"})
        except ValidationError as failure:
            for path, cause in faults(failure):
                name = "_".join(path) or "blame"
                self.add_error(f"{name}_agent" if name in PARTS else name, f"{cause}.")


def _nested(typed: dict[str, Any], part: str) -> dict[str, Any] | None:
    own = {name: typed[f"{part}_{name}"] for name in _CONDITIONS}
    if part != "when":
        own |= {"within": typed[f"{part}_within"], "absent": bool(typed[f"{part}_absent"])}
        if not any(own.values()):
            return None
    words = [line for line in own["words"].split("\n") if line.strip()]
    return own | {"kind": own["kind"] or None, "failed": _FAILED[own["failed"]], "words": words}


def _flat(fields: dict[str, Any]) -> dict[str, Any]:
    flat = {name: value for name, value in fields.items() if name not in PARTS}
    for part in PARTS:
        if own := fields.get(part):
            own = own | {
                "words": "\n".join(own["words"]),
                "failed": {value: key for key, value in _FAILED.items()}[own["failed"]],
                "absent": "yes" if own.get("absent") else "",
            }
            flat |= {f"{part}_{name}": value for name, value in own.items()}
    return flat


class DiagnosisForm(forms.Form):
    """The step that a new rule starts from."""

    run = forms.IntegerField(min_value=1, max_value=10**15)
    log = forms.IntegerField(min_value=1, max_value=10**15)
    step = forms.IntegerField(min_value=0)
