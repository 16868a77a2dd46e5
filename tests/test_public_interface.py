"""What others rely on stays as `public_interface.txt` lists it.

A line there is `thing`, or `thing | parameter`, with `| required` if it must be given.
"""

import inspect
import os
import re
from pathlib import Path
from pkgutil import resolve_name

import click
from django.urls import URLResolver, get_resolver
from drf_spectacular.generators import SchemaGenerator

import attribution
from annotate.site.cli import main

LIST = Path(__file__).with_name("public_interface.txt")
RECORD = "RECORD_INTERFACE=1 .venv/bin/pytest tests/test_public_interface.py"
REQUIRED = " | required"

PAGES = ["/accounts/login/", "/projects/{slug}/", "/healthz"]
DOCUMENTED = {
    "attribution": " ".join(attribution.__all__),
    "attribution.agreement": "LogVotes measure_gold measure_votes",
    "attribution.comparison": "compare_log compare_run",
    "attribution.consensus": "rank_steps",
    "attribution.formats": "Document Draft LogFormat Problem Refusal dump_line list_files "
    "read_gold read_label_sheets read_logs read_predictions",
    "attribution.labels": "GoldLog",
    "attribution.llm": "ModelError connect",
    "attribution.merging": "CONTEXT_STEPS keep_verbatim merge",
    "attribution.methods.counterfactual": "Repair",
    "attribution.methods.rules": "load_rules",
    "attribution.planted": "logs replay",
    "attribution.pooling": "pool",
}
WITH_METHODS = ("attribution.Recorder", "attribution.formats.Document")


def line(thing, parameter, required=False):
    return f"{thing} | {parameter}{REQUIRED if required else ''}"


def commands():
    context = click.Context(main)
    for name in main.list_commands(context):
        yield (thing := f"command {name}")
        parameters = main.get_command(context, name).params
        arguments = [each for each in parameters if isinstance(each, click.Argument)]
        for place, each in enumerate(arguments, 1):
            more = "..." if each.nargs < 0 else ""
            yield line(thing, f"{place}: {each.name.upper()}{more}", each.required)
        for each in set(parameters) - set(arguments):
            for flag in (*each.opts, *each.secondary_opts):
                yield line(thing, flag if each.is_flag else f"{flag} VALUE", each.required)
                for choice in getattr(each.type, "choices", ()):
                    yield line(thing, f"{flag}={choice}")


def addresses(resolver, start="/"):
    for each in resolver.url_patterns:
        address = start + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", str(each.pattern))
        yield from addresses(each, address) if isinstance(each, URLResolver) else [address]


def routes():
    served = set(addresses(get_resolver()))
    yield from (f"page {address}" for address in PAGES if address in served)
    schema = SchemaGenerator().get_schema(request=None, public=True)
    undescribed = {
        "/api/v1/schema/": "GET",
        "/api/v1/projects/{slug}/otlp/v1/traces": "POST",
    }
    yield from (f"route {at} {method}" for at, method in undescribed.items() if at in served)
    for address, operations in schema["paths"].items():
        for method, operation in operations.items():
            yield (thing := f"route {address} {method.upper()}")
            for each in operation.get("parameters", ()):
                if each["in"] == "query":
                    yield line(thing, f"?{each['name']}", each.get("required"))
            for content in operation.get("requestBody", {}).get("content", {}).values():
                body = content.get("schema", {})
                if "$ref" in body:
                    body = schema["components"]["schemas"][body["$ref"].rpartition("/")[2]]
                for name in body.get("properties", ()):
                    yield line(thing, name, name in body.get("required", ()))


def python_names():
    for module, names in DOCUMENTED.items():
        for name in names.split():
            if hasattr(resolve_name(module), name):
                yield from signature(f"{module}.{name}", resolve_name(f"{module}:{name}"))


def signature(name, value):
    yield (thing := f"python {name}")
    if name in WITH_METHODS:
        for method, function in inspect.getmembers(value, inspect.isfunction):
            if not method.startswith("_"):
                yield from signature(f"{name}.{method}", function)
    if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
        return
    parameters = [p for p in inspect.signature(value).parameters.values() if p.name != "self"]
    for place, each in enumerate(parameters, 1):
        shown = {
            each.KEYWORD_ONLY: f"{each.name}=",
            each.VAR_KEYWORD: "**",
            each.VAR_POSITIONAL: "*",
        }.get(each.kind, f"{place}: {each.name}")
        yield line(thing, shown, each.default is each.empty and "*" not in shown)


def broken(recorded, offered):
    kept = {each.removesuffix(REQUIRED) for each in offered}
    gone = [f"removed: {each}" for each in recorded if each.removesuffix(REQUIRED) not in kept]
    stricter = [
        f"newly required: {each}"
        for each in offered - recorded
        if each.endswith(REQUIRED) and each.partition(" | ")[0] in recorded
    ]
    return sorted(gone + stricter)


def test_the_public_interface_is_as_recorded():
    recorded = set(LIST.read_text().splitlines())
    offered = {*commands(), *routes(), *python_names()}
    faults = broken(recorded, offered)
    assert not faults, "This would break what people rely on:\n" + "\n".join(faults)
    if os.environ.get("RECORD_INTERFACE"):
        in_order = sorted(offered, key=lambda each: each.split(" | "))
        LIST.write_text("".join(f"{each}\n" for each in in_order))
    elif added := sorted(offered - recorded):
        raise AssertionError("\n".join([f"To keep these for ever, run: {RECORD}", *added]))


def test_every_name_that_the_manual_imports_is_recorded():
    recorded = set(LIST.read_text().splitlines())
    manual = "".join(page.read_text() for page in (LIST.parents[1] / "docs").rglob("*.md"))
    imports = re.findall(r"^from (attribution[\w.]*) import (.+)", manual, re.MULTILINE)
    shown = {f"python {module}.{name}" for module, names in imports for name in names.split(", ")}
    assert shown and shown - recorded == set()


def test_only_a_removal_or_a_new_demand_is_a_break():
    recorded = {"f", "f | a | required", "f | b"}
    assert broken(recorded, {"f", "f | a", "f | b", "f | c", "g", "g | x | required"}) == []
    assert broken(recorded, {"f", "f | b | required", "f | c | required"}) == [
        "newly required: f | b | required",
        "newly required: f | c | required",
        "removed: f | a | required",
    ]
