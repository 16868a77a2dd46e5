"""How numbers are written on every page."""

from django import template

from attribution.counting import counted

register = template.Library()
register.filter("count", counted)


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


@register.filter
def decimal(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


@register.filter
def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 60:
        return f"{round(seconds)} s"
    return f"{minutes} min" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"
