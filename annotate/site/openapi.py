"""What the schema says of every operation, so that no view repeats it."""

from typing import Any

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
