"""Writes gold as a dataset, in the formats that other tools read."""

from attribution.datasets.dataset_format import DatasetFormat, MissingExtra, Written
from attribution.datasets.registry import FORMATS
from attribution.datasets.zipping import write_zip

__all__ = ["FORMATS", "DatasetFormat", "MissingExtra", "Written", "write_zip"]
