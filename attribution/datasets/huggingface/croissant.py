"""Metadata in MLCommons' Croissant 1.0, with one record set a split."""

from collections.abc import Iterator, Sequence
from typing import Any

from attribution.about import About
from attribution.datasets.huggingface.citation import citation
from attribution.datasets.huggingface.splits import COLUMNS, Split
from attribution.datasets.shapes import Shape

SUMMARY = "Logs of LLM agent systems, with the steps that annotators marked as failures."

_TERMS = (
    *("citeAs", "column", "equivalentProperty", "extract", "field", "fileObject", "fileProperty"),
    *("fileSet", "format", "includes", "isLiveDataset", "jsonPath", "key", "md5", "parentField"),
    *("path", "recordSet", "references", "regex", "repeated", "replace", "samplingRate"),
    *("separator", "source", "subField", "transform"),
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS},
}
_TYPES = {"string": "sc:Text", "int64": "sc:Integer", "float64": "sc:Float", "bool": "sc:Boolean"}


def croissant(about: About, splits: Sequence[Split]) -> dict[str, Any]:
    credits = about.credits
    creator = credits.creator.strip()
    fields = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": credits.title,
        "description": credits.description.strip() or SUMMARY,
        "creator": {"@type": "sc:Organization", "name": creator} if creator else None,
        "license": credits.licence.strip(),
        "url": credits.url.strip(),
        "version": about.release,
        "datePublished": about.published.isoformat(),
        "citeAs": citation(about),
        "distribution": [_file(split) for split in splits],
        "recordSet": [_record_set(split) for split in splits],
    }
    return {name: value for name, value in fields.items() if value}


def _file(split: Split) -> dict[str, Any]:
    return {
        "@type": "cr:FileObject",
        "@id": split.path,
        "name": split.path,
        "contentUrl": split.path,
        "contentSize": f"{split.size} B",
        "encodingFormat": "application/jsonlines",
        "sha256": split.sha256,
    }


def _record_set(split: Split) -> dict[str, Any]:
    return {
        "@type": "cr:RecordSet",
        "@id": split.name,
        "name": split.name,
        "description": "One record a log. Lists inside lists are only in the file.",
        "key": {"@id": f"{split.name}/id"},
        "field": [_field(split, column, shape) for column, shape in COLUMNS.items()],
    }


def _field(split: Split, column: str, shape: Shape) -> dict[str, Any]:
    field_id = f"{split.name}/{column}"
    source = {"fileObject": {"@id": split.path}, "extract": {"column": column}}
    field: dict[str, Any] = {"@type": "cr:Field", "@id": field_id, "name": column}
    if isinstance(shape, list):
        field["repeated"], shape = True, shape[0]
    if isinstance(shape, str):
        return {**field, "dataType": _TYPES[shape], "source": source}
    field["subField"] = [
        {
            "@type": "cr:Field",
            "@id": f"{field_id}/{path}",
            "name": path,
            "dataType": _TYPES[kind],
            "source": {**source, "transform": {"jsonPath": path}},
        }
        for path, kind in _leaves(shape, "")
    ]
    return field


def _leaves(shape: Shape, path: str) -> Iterator[tuple[str, str]]:
    """Not inside a further list, which mlcroissant cannot read."""
    if isinstance(shape, str):
        yield path, shape
    elif isinstance(shape, dict):
        for name, inner in shape.items():
            yield from _leaves(inner, f"{path}.{name}" if path else name)
