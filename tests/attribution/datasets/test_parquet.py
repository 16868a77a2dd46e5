import sys

import pandas
import pyarrow.parquet
import pytest

from attribution.datasets import FORMATS, MissingExtra
from attribution.labels import GoldStep
from attribution.logs import Step
from tests.attribution.datasets.gold import LOGS, PLAIN, gold_log, write


def test_pyarrow_reads_one_row_a_gold_step_with_every_text_identical(tmp_path):
    path, written = write("parquet", tmp_path)
    rows = pyarrow.parquet.read_table(path).to_pylist()
    assert [(row["log"], row["task"], GoldStep.model_validate(row)) for row in rows] == [
        (log.id, log.task, entry) for log in LOGS for entry in log.gold
    ]
    assert rows[1]["content"] == 'open({"page":[1,null]}) -> 7:40'
    assert written.left_out == {"nobody marked a step": 1}
    assert pandas.read_parquet(path)["annotators"][0].tolist() == ["A1", "A2", "A10"]


def test_the_schema_does_not_depend_on_the_logs(tmp_path):
    full = pyarrow.parquet.read_schema(write("parquet", tmp_path)[0])
    assert pyarrow.parquet.read_schema(write("parquet", tmp_path, PLAIN[2:])[0]) == full
    assert full.field("partition").type == pyarrow.string()


def test_a_large_export_is_written_in_row_groups(tmp_path):
    steps = [Step(agent="Planner", content="x" * 2**20)]
    logs = (gold_log(str(number), {"A1": [0]}, steps=steps) for number in range(9))
    metadata = pyarrow.parquet.read_metadata(write("parquet", tmp_path, logs)[0])
    assert (metadata.num_rows, metadata.num_row_groups) == (9, 3)


def test_without_pyarrow_only_parquet_refuses_and_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(MissingExtra, match=r"pip install '\.\[parquet\]'"):
        FORMATS["parquet"].require()
    with pytest.raises(MissingExtra):
        write("parquet", tmp_path)
    assert list(tmp_path.iterdir()) == []
    FORMATS["huggingface"].require()
    assert write("huggingface", tmp_path)[1].logs == len(LOGS)
