"""Every dataset format, in the order of a menu."""

from collections.abc import Mapping

from attribution.datasets import jsonl
from attribution.datasets.dataset_format import DatasetFormat

FORMATS: Mapping[str, DatasetFormat] = {module.FORMAT.name: module.FORMAT for module in (jsonl,)}
