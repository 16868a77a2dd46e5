"""The YAML at the top of a card, from which `datasets` takes the files and the schema."""

import re
from collections.abc import Sequence
from typing import Any

import yaml

from attribution.about import Credits
from attribution.datasets.huggingface.markdown import is_url, one_line
from attribution.datasets.huggingface.splits import COLUMNS, Split
from attribution.datasets.shapes import Shape

# The Hub refuses a card whose licence is not on its list. These are the usual ones for data.
_SAME_ON_THE_HUB = re.compile(
    r"mit|apache-2\.0|bsd-[23]-clause|cc0-1\.0|cc-by(-nc)?(-sa|-nd)?-4\.0|cc-by(-nc)?(-sa)?-3\.0"
    r"|cdla-(sharing-1|permissive-[12])\.0|a?gpl-3\.0|mpl-2\.0|unlicense"
)
_RENAMED_ON_THE_HUB = {"odbl-1.0": "odbl", "odc-by-1.0": "odc-by", "pddl-1.0": "pddl"}


def front_matter(credits: Credits, splits: Sequence[Split]) -> str:
    files = [{"split": split.name, "path": split.path} for split in splits]
    fields = {
        "pretty_name": one_line(credits.title),
        **_licence(credits.licence.strip()),
        "tags": ["agents", "multi-agent", "failure-attribution"],
        "configs": [{"config_name": "default", "data_files": files}],
        "dataset_info": {"features": _features(COLUMNS)},
    }
    text = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=2**20)
    return f"---\n{text}---\n"


def _licence(licence: str) -> dict[str, str]:
    name = licence.casefold()
    if not name:
        return {}
    if _SAME_ON_THE_HUB.fullmatch(name) or name in _RENAMED_ON_THE_HUB:
        return {"license": _RENAMED_ON_THE_HUB.get(name, name)}
    if is_url(licence):
        return {"license": "other", "license_name": "other", "license_link": licence}
    slug = re.sub(r"[^a-z0-9.]+", "-", name).strip("-")
    return {"license": "other", "license_name": slug or "other"}


def _features(columns: dict[str, Shape]) -> list[dict[str, Any]]:
    return [{"name": name, **_feature(shape)} for name, shape in columns.items()]


def _feature(shape: Shape) -> dict[str, Any]:
    if isinstance(shape, dict):
        return {"struct": _features(shape)}
    if isinstance(shape, list):
        return {"list": _features(shape[0]) if isinstance(shape[0], dict) else shape[0]}
    return {"dtype": shape}
