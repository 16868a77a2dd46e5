import csv
import html
import io

import pytest
from django.utils import timezone
from markdown_it import MarkdownIt

from annotate.runs import services
from annotate.runs.models import RunState
from tests.leaderboards import a_run, counted, label

NAME = r"=a|b \input{x} 5% & _c_ $d$ #e ~^ <b> [f](g) `h` -- &amp;"


@pytest.fixture
def reader(study):
    label(study)
    a_run(study, "plain", 2)
    run = a_run(study, NAME, 6, invented=True, saw_expected_answer=True)
    services.set_state(run, RunState.STOPPED)
    return study.researcher


@pytest.mark.parametrize("suffix", ["csv", "md", "tex"])
def test_every_download_carries_its_basis_date_and_marks(reader, suffix):
    reply = counted(reader, f"scores.{suffix}")
    assert f"study-leaderboard.{suffix}" in reply["Content-Disposition"]
    for carried in (
        "the live gold of logs with 2 or more annotations",
        "8 logs",
        f"{timezone.now():%Y-%m-%d}",
        "sample: invented; saw the expected answer; stopped early",
        "set against it by parity",
    ):
        assert carried in reply.text


def test_the_csv_has_every_number_and_no_formula(reader):
    text = counted(reader, "scores.csv").content.decode("utf-8-sig")
    first, second, *rest = csv.DictReader(io.StringIO(text))
    assert (first["rank"], first["name"], second["name"]) == ("1", f"'{NAME}", "plain")
    assert (first["step_accuracy"], first["logs"], first["tokens"]) == ("0.75", "8", "")
    assert "tokens: the run records no tokens" in first["undefined_because"]
    assert [row["kind"] for row in rest] == ["baseline"] * 4 + ["people"]


def test_a_name_stays_text_in_markdown(reader):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    shown = parser.render(counted(reader, "scores.md").text)
    assert f">{html.escape(NAME)} (sample: invented;" in shown
    assert shown.count("</td>") == 7 * 7


def test_a_name_stays_text_in_latex(reader):
    lines = counted(reader, "scores.tex").text.splitlines()
    row = next(line for line in lines if line.startswith("1 & "))
    assert row.startswith(
        r"1 & =a\textbar{}b \textbackslash{}input\{x\} 5\% \& \_c\_ \$d\$ \#e "
        r"\textasciitilde{}\textasciicircum{} \textless{}b\textgreater{} {[}f{]}(g) "
        r"\textasciigrave{}h\textasciigrave{} -{}- \&amp; (sample"
    )
    assert row.count(" & ") == 6
    assert r"75.0\% (" in row
