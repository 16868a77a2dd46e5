"""Form fields for a method's own options, made from its `Options`."""

from typing import Any

from django import forms

from annotate.launching import plans
from annotate.runs.variants import title_of
from attribution.methods import Method


def field_name(method: str, option: str) -> str:
    return f"{method}-{option}"


def fields_of(method: Method) -> dict[str, forms.Field]:
    """By the option's name. One that is left empty takes its default."""
    schemas = method.options.model_json_schema()["properties"]
    return {
        name: _field(
            schemas[name],
            label=title_of(name, option),
            help_text=option.description or "",
            initial=option.default,
            required=False,
        )
        for name, option in plans.own_options(method).items()
    }


def _field(schema: dict[str, Any], **common: Any) -> forms.Field:
    if "enum" in schema:
        values = {str(value): value for value in schema["enum"]}
        choices = [(text, text) for text in values]
        return forms.TypedChoiceField(
            choices=choices, coerce=values.__getitem__, empty_value=None, **common
        )
    if schema.get("type") == "boolean":
        return forms.BooleanField(**common)
    number = {"integer": forms.IntegerField, "number": forms.FloatField}[schema["type"]]
    return number(min_value=schema.get("minimum"), max_value=schema.get("maximum"), **common)
