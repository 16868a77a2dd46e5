import pytest
from huggingface_hub import DatasetCard
from markdown_it import MarkdownIt

from attribution import measure_agreement
from attribution.about import Credits, People
from attribution.labels import Mark, Merge
from tests.attribution.datasets.gold import ABOUT, PLAIN, gold_log, write

MARKUP = "---\n# a: *b* `c` [d](e) <i>f</i> | g } & 茶 👩‍💻 \\\n```\n1. h"


def card(tmp_path, logs=PLAIN, credits=ABOUT.credits, **study):
    about = ABOUT.model_copy(
        update={"credits": credits, "study": ABOUT.study.model_copy(update=study)}
    )
    return DatasetCard.load(write("huggingface", tmp_path, logs, about)[0] / "README.md")


def test_the_card_gives_the_studys_own_figures(tmp_path):
    text = card(tmp_path, left_out={"incomplete": 4}, left_out_annotators={"A7": 2}).text
    alpha = measure_agreement(PLAIN).alpha
    for expected in (
        f"| Krippendorff's alpha | {alpha.value:.3f} | ",
        "| Annotations (one person's reading of one log) | 8 |",
        "| Passed an interview and a trial | 2 |",
        "| Not screened: an admin waived it | 1 |",
        "Active time: 12.3 hours. Annotations that were timed: 5 of 8.",
        "Annotations of each log: 2 to 3.",
        "revised at a reviewer's request: 1.",
        "| Not reviewed | 4 |",
        "| incomplete | 4 |",
        "| A7 | 2 |",
        "author = {{Harbour Lab}}",
    ):
        assert expected in text
    assert not [word for word in ("imported", "language model", "Stale") if word in text]


def test_intervals_are_those_of_the_agreement_report(tmp_path):
    logs = [gold_log(str(n), {"A1": [n % 4], "A2": [n % 3]}) for n in range(12)]
    alpha = measure_agreement(logs).alpha
    assert (
        f"| {alpha.value:.3f} | {alpha.low:.3f} to {alpha.high:.3f} |" in card(tmp_path, logs).text
    )


def test_imported_labels_are_never_called_expert_blind_or_guided(tmp_path):
    study = {"people": People(unscreened=4), "imported_annotations": 8, "hours": None}
    text = card(tmp_path, guidelines="Be careful.", **study).text
    assert "made elsewhere and imported: 8 of 8" in text
    assert "The time spent was not recorded." in text
    assert not [word for word in ("expert", "blind", "Passed", "Be careful") if word in text]


def test_merged_and_stale_texts_are_declared(tmp_path):
    merge = Merge(method="model", model="openai:small", prompt_version="3")
    entry = PLAIN[0].gold[0].model_copy(update={"merge": merge, "review": "stale"})
    text = card(tmp_path, [PLAIN[0].model_copy(update={"gold": (entry,)})]).text
    assert "| Merged by a language model | 1 |" in text
    assert "openai:small (prompt version 3)" in text
    assert "may not match the marks | 1 |" in text


@pytest.mark.parametrize(
    ("marks", "sentence"),
    [
        ({"A1": [0]}, "undefined, because no log has two annotations"),
        ({"A1": [], "A2": []}, "alpha | undefined (no variation"),
    ],
)
def test_undefined_agreement_says_why(marks, sentence, tmp_path):
    assert sentence in card(tmp_path, [gold_log("a", marks)]).text


@pytest.mark.parametrize(
    ("licence", "fields"),
    [
        ("CC-BY-4.0", {"license": "cc-by-4.0"}),
        ("ODbL-1.0", {"license": "odbl"}),
        ("OGL-UK-3.0", {"license": "other", "license_name": "ogl-uk-3.0"}),
        ("https://example.org/t", {"license": "other", "license_link": "https://example.org/t"}),
    ],
)
def test_the_licence_is_one_that_the_hub_accepts(licence, fields, tmp_path):
    data = card(tmp_path, credits=Credits(title="Ferry", licence=licence)).data.to_dict()
    assert fields.items() <= data.items()


def test_peoples_text_breaks_neither_yaml_nor_markdown_nor_bibtex(tmp_path):
    credits = Credits(
        **dict.fromkeys(("title", "description", "creator", "licence", "url"), MARKUP)
    )
    logs = [gold_log("a", {"A1": [Mark(step=0, category=MARKUP)], "A2": []})]
    made = card(tmp_path, logs, credits, guidelines=MARKUP, categories={MARKUP: MARKUP})
    one_line = " ".join(MARKUP.split())
    assert made.data.pretty_name == one_line
    tokens = MarkdownIt("commonmark").enable("table").parse(made.text)
    shown = [token.children for token in tokens if token.type == "inline" and "茶" in token.content]
    assert {child.type for children in shown for child in children} == {"text"}
    assert [children[0].content.endswith(one_line) for children in shown] == [True] * 7
    guidelines, bibtex = (token.content for token in tokens if token.type == "fence")
    assert guidelines == MARKUP + "\n"
    assert bibtex.count("{") == bibtex.count("}")
    assert r"g \textbraceright{} \& 茶" in bibtex
