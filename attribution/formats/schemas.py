"""The JSON Schemas of our lines. `python -m attribution.formats.schemas FOLDER` writes them."""

import json
import sys
from pathlib import Path

from pydantic import BaseModel

from attribution.labels import GoldLog, Prediction
from attribution.logs import Log
from attribution.values import FORMAT_VERSION


def schema_files() -> dict[str, str]:
    """Each schema's text, by file name."""
    return {
        # The id can come from the file's name.
        "log.json": _schema(Log, "Rashomon log", optional="id"),
        "gold.json": _schema(GoldLog, "Rashomon gold"),
        "prediction.json": _schema(Prediction, "Rashomon prediction"),
    }


def _schema(model: type[BaseModel], title: str, optional: str = "") -> str:
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **model.model_json_schema(),
        "title": title,
    }
    version = {"const": FORMAT_VERSION, "description": "The version of the format."}
    schema["properties"] = {"version": version, **schema["properties"]}
    schema["required"] = [name for name in schema["required"] if name != optional]
    return json.dumps(schema, indent=2) + "\n"


if __name__ == "__main__":
    for name, text in schema_files().items():
        Path(sys.argv[1], name).write_text(text, encoding="utf-8")
