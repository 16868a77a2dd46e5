import json

import numpy as np
import pytest

from attribution.agreement import coefficients
from tests.real_data import REAL_DATA, needs_real_data

FORMULAS = {
    "krippendorff": coefficients.krippendorff_alpha,
    "fleiss": coefficients.fleiss_kappa,
    "gwet": coefficients.gwet_ac1,
}


def counts_by_unit(given):
    if "item_by_category_counts" in given:
        return given["item_by_category_counts"]
    if "raters_by_units" in given:
        units = list(zip(*given["raters_by_units"], strict=True))
    else:
        table = np.array(given["table_rater1_by_rater2"])
        units = [cell for cell, count in np.ndenumerate(table) for _ in range(count)]
    categories = sorted({rating for unit in units for rating in unit} - {None})
    return [[unit.count(category) for category in categories] for unit in units]


def work_out(example):
    kind, given = example["id"].split("_")[0], example["input"]
    if kind == "cohen":
        return coefficients.cohen_kappa(np.array([given["table_rater1_by_rater2"]], float))[0]
    tally = coefficients.tally(np.array(counts_by_unit(given), float))
    return FORMULAS[kind](tally.sum(axis=0, keepdims=True))[0]


@needs_real_data
def test_every_textbook_example_gives_its_published_value():
    examples = json.loads((REAL_DATA / "expected" / "textbook-agreement.json").read_text())
    assert examples
    assert {each["id"]: work_out(each) for each in examples} == pytest.approx(
        {each["id"]: each["expected"] for each in examples}, abs=1e-11
    )


def test_a_formula_treats_each_row_as_its_own_data_set():
    tables = np.array([[[4, 0], [0, 4]], [[0, 4], [4, 0]], [[8, 0], [0, 0]]], float)
    assert coefficients.cohen_kappa(tables) == pytest.approx([1, -1, np.nan], nan_ok=True)
