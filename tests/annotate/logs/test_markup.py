import re
from collections import Counter
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotate.logs import reading
from annotate.logs.markup import agent_text, guidelines
from attribution.formats import list_files, read_logs
from attribution.logs import Log, Step
from tests.real_data import REAL_DATA, needs_real_data

TAGS = "p pre code span strong a ul ol li blockquote hr table thead tbody tr th td"


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.attributes = "", set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def letters_lost(source):
    """A fence's language is shown as colour, and a link's address as an attribute."""
    page = Parsed(agent_text(source))
    shown = page.text + "".join(
        unquote(value or "") + (value or "") for _, value in page.attributes
    )
    source = re.sub(r"(```|~~~)[ \t]*[^\s`]+", "", source)
    return Counter(filter(str.isalpha, source)) - Counter(filter(str.isalpha, shown))


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<div hx-get="/x">y</div>',
        "![tracker](https://example.com/x.png)",
        "[click](javascript:alert(1))",
        "__init__ and snake_case_name",
        "2*3*4 and 2**3 + 4**5 and *.py, *.md",
        r"C:\Users\_me\[x] &amp; &lt;",
        "[1]: https://example.com/source",
        "Title\n=====",
        "quoted in ```python blocks), or in ```sh blocks",
    ],
)
def test_text_that_only_looks_like_markup_is_shown_as_written(text):
    page = Parsed(agent_text(text))
    assert (page.text.strip(), page.tags) == (text, {"p"})


def test_markdown_code_and_json_are_set():
    text = "## Plan\n**Go** to `x`\n\n| a |\n|---|\n| b |\n\n"
    html = agent_text(text + '```python\nif x: pass\n```\nLedger:\n{"k":[1]}')
    assert {"strong", "code", "table", "pre"} <= Parsed(html).tags
    assert '<span class="k">if</span>' in html
    assert '{\n  "k": [\n    1\n  ]\n}' in Parsed(html).text


def test_json_keeps_its_own_numbers_and_repeated_keys():
    shown = Parsed(agent_text('{"a":1.10,"a":1e3,"b":{}}')).text
    assert shown == '{\n  "a": 1.10,\n  "a": 1e3,\n  "b": {}\n}'


def test_a_list_keeps_its_own_numbers():
    assert [value for _, value in Parsed(agent_text("1. a\n7. b")).attributes] == ["1", "7"]


def test_guidelines_are_as_safe_as_steps():
    page = Parsed(guidelines("*Read* <img src=x> ![a](https://example.com/a.png)"))
    assert page.tags == {"p", "em"}


PIECES = ["word", "字", "\n", "\n\n", " ", "    ", "*", "**", "_", "`", "```", "|", "|---|", "- "]
PIECES += ["1. ", "> ", "# ", "[", "]", "(https://e.com)", "!", "<b>", '"k"', "{", "}", ":", "\\"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_loses_no_letter_and_gives_only_harmless_markup(text):
    page = Parsed(agent_text(text))
    assert page.tags <= set(TAGS.split())
    allowed = {"class", "href", "title", "target", "rel", "value", "start"}
    assert {name for name, _ in page.attributes} <= allowed
    assert not letters_lost(text)


@pytest.mark.parametrize("text", ["| a |\n|---|\n| b | surplus |", "> " * 40 + "deep"])
def test_what_markdown_would_discard_is_kept(text):
    assert not letters_lost(text)


@needs_real_data
def test_no_real_step_loses_a_letter():
    read = read_logs(list(list_files([REAL_DATA / "who-and-when" / "Algorithm-Generated"])))
    steps = [step for item in read if hasattr(item, "log") for step in item.log.steps]
    assert len(steps) == 1099
    assert [number for number, step in enumerate(steps) if letters_lost(step.content)] == []


def test_only_the_longest_steps_are_cut_from_the_page():
    steps = [Step(agent="A", content="x" * size) for size in [5_000_000, 88_000, *[500] * 498]]
    shown = reading.shown_steps(Log(id="big", task="t", steps=steps))
    assert [step.number for step in shown if step.cut] == [0]
    assert sum(len(step.text) for step in shown) < 1_000_000


def test_an_agent_keeps_its_colour_and_speakers_in_one_log_differ():
    names = [f"Agent{n}" for n in range(8)]
    assert len(set(reading.agent_colours(names).values())) == 8
    assert reading.agent_colours(names)["Agent0"] == reading.agent_colours(["Agent0"])["Agent0"]
