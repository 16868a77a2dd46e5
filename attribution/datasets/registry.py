"""Every dataset format, in the order of a menu."""

from collections.abc import Mapping

from attribution.datasets import csv_sheet, huggingface, jsonl, mp_bench, parquet, who_and_when
from attribution.datasets.dataset_format import DatasetFormat

FORMATS: Mapping[str, DatasetFormat] = {
    module.FORMAT.name: module.FORMAT
    for module in (jsonl, csv_sheet, parquet, huggingface, mp_bench, who_and_when)
}
