"""How the API describes itself, in the parts that are the same for every operation."""

from typing import Any

from rest_framework.metadata import BaseMetadata

_ERROR = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
_ERRORS = {
    "4XX": "Refused. `detail` says why, and `code` names the kind.",
    "503": "The database or the file storage is down. Try again after `Retry-After` seconds.",
}


def add_errors(result: dict[str, Any], **unused: Any) -> dict[str, Any]:
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, meaning in _ERRORS.items():
                operation["responses"][status] = {"description": meaning, "content": _ERROR}
    return result


class NoMetadata(BaseMetadata):
    """OPTIONS gives only the Allow header. The schema has the rest."""

    def determine_metadata(self, request: Any, view: Any) -> dict[str, Any]:
        return {}
