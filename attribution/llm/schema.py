"""The part of JSON Schema that every provider accepts."""

from typing import Any

from pydantic import BaseModel

# Anthropic refuses bounds and lengths, and OpenAI defaults. Validating the reply enforces them.
_KEPT = ("type", "description", "enum", "const")


def strict_schema(shape: type[BaseModel]) -> dict[str, Any]:
    """The schema of a shape that does not contain itself, with every property required."""
    schema = shape.model_json_schema()
    return _strict(schema, schema.get("$defs", {}))


def _strict(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]] | node
    strict = {keyword: node[keyword] for keyword in _KEPT if keyword in node}
    if "anyOf" in node:
        strict["anyOf"] = [_strict(option, definitions) for option in node["anyOf"]]
    if "items" in node:
        strict["items"] = _strict(node["items"], definitions)
    if node.get("type") == "object":
        properties = node.get("properties", {})
        strict["properties"] = {
            name: _strict(child, definitions) for name, child in properties.items()
        }
        strict["required"] = list(properties)
        strict["additionalProperties"] = False
    return strict
