import json
from pathlib import Path

import jsonschema
import pytest

from attribution.formats import dump_line, read_gold, read_predictions
from attribution.formats.schemas import schema_files
from attribution.labels import GoldLog, GoldStep, Perspective, PredictedStep, Prediction
from tests.attribution.formats.samples import benchmark_fields, file, log_fields, read

SCHEMAS = Path(__file__).resolve().parents[3] / "docs" / "schemas"
AWKWARD = "=茶 👩‍💻\u00a0\u2028\u2029\x85\r\n"
[LOG] = read(benchmark_fields(question=AWKWARD)).logs
PERSPECTIVE = Perspective(annotator="A1", reason=AWKWARD)
MARKED = GoldStep(step=3, agent="Surfer", votes=1, consensus=1, rank=1, perspectives=[PERSPECTIVE])
GOLD = GoldLog(**dict(LOG), annotators=["A1"], gold=[MARKED])
PREDICTION = Prediction(log="a", sample=2, steps=[PredictedStep(step=None, agent="Surfer")])


def test_a_line_is_one_line_to_any_reader():
    text = dump_line(GOLD).decode()
    assert text.splitlines(keepends=True) == [text]
    assert text.startswith('{"version":1,')
    assert text.endswith("\n")


def test_every_value_comes_back_identical():
    assert list(read_gold([file(dump_line(LOG) + dump_line(GOLD))])) == [LOG, GOLD]
    assert list(read_predictions(file(dump_line(PREDICTION)))) == [PREDICTION]


def test_gold_shows_its_fields_even_when_they_are_empty():
    empty = json.loads(dump_line(GoldLog(**dict(LOG), annotators=[], gold=[])))
    assert (empty["annotators"], empty["gold"]) == ([], [])
    assert json.loads(dump_line(GOLD))["gold"][0].keys() == GoldStep.model_fields.keys()


def test_the_published_schemas_are_current():
    published = {path.name: path.read_text(encoding="utf-8") for path in SCHEMAS.iterdir()}
    assert published == schema_files(), "run: python -m attribution.formats.schemas docs/schemas"


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("log", json.loads(dump_line(LOG))),
        ("log", log_fields()),
        ("gold", json.loads(dump_line(GOLD))),
        ("prediction", json.loads(dump_line(PREDICTION))),
    ],
)
def test_real_lines_validate_and_empty_ones_do_not(name, line):
    schema = json.loads((SCHEMAS / f"{name}.json").read_text(encoding="utf-8"))
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    assert list(validator.iter_errors(line)) == []
    assert not validator.is_valid({})
