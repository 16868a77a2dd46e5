"""The tabs above a page."""

from urllib.parse import unquote

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(
    context: template.RequestContext, label: str, route: str, *, below: str = "."
) -> SafeString:
    """A link to a page of the project, which is current there and on the pages below it.

    `below` names other folders of the project that belong to it; "." is its own.
    """
    project = context["request"].member.project
    url, path = reverse(route, args=[project.slug]), context.request.path
    roots = [
        url if name == "." else f"{project.get_absolute_url()}{name}/" for name in below.split()
    ]
    current = path == unquote(url) or any(path.startswith(unquote(root)) for root in roots)
    return _link(label, url, current)


@register.simple_tag(takes_context=True)
def run_tab(context: template.RequestContext, label: str, route: str) -> SafeString:
    """The same for a page of the run in hand."""
    run, path = context["run"], context.request.path
    url = reverse(route, args=[run.project.slug, run.pk])
    below = url != run.get_absolute_url() and path.startswith(unquote(url))
    return _link(label, url, path == unquote(url) or below)


def _link(label: str, url: str, current: bool) -> SafeString:
    return format_html(
        '<a href="{}"{}>{}</a>', url, SafeString(' aria-current="page"' if current else ""), label
    )
