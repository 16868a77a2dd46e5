import base64
import hashlib
import os
import random
import re
import subprocess
import sys
from html.parser import HTMLParser
from itertools import combinations, pairwise

import pytest

from annotate.diagnosis.drawing import MOST_NODES, draw
from annotate.diagnosis.report import html_report
from annotate.site.commands.diagnosis import diagnosis
from attribution.diagnosis import diagnosis_of
from attribution.labels import Prediction
from attribution.logs import Log
from tests.diagnoses import edge, plain_log, reasoned, unruly, unruly_log
from tests.installation import ROOT


def elements(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_the_file_runs_nothing_fetches_nothing_and_all_its_links_work():
    items = [(plain_log(), [reasoned()])] * 2 + [(Log(**unruly_log()), unruly()), (plain_log(), [])]
    html = html_report(items)
    tags = elements(html)
    assert not {tag for tag, _ in tags} & {"script", "img", "link", "i", "form", "iframe"}
    assert not any({"src", "style"} & attributes.keys() for _, attributes in tags)
    ids = [attributes["id"] for _, attributes in tags if "id" in attributes]
    links = {attributes["href"] for _, attributes in tags if "href" in attributes}
    assert len(ids) == len(set(ids)) and len(links) > 50
    assert links <= {f"#{each}" for each in ids}
    styles = re.search("<style>(.*?)</style>", html, re.S)[1]
    digest = base64.b64encode(hashlib.sha256(styles.encode()).digest()).decode()
    assert f"default-src 'none'; style-src 'sha256-{digest}'" in html.replace("&#x27;", "'")
    assert "url(" not in styles


@pytest.mark.parametrize("saw", [True, False, None])
def test_the_file_holds_no_label_and_the_expected_answer_only_if_it_was_shown(saw):
    log = plain_log(
        expected_answer="EXPECTED",
        references=[{"step": 2, "reason": "SECRET"}],
        metadata={"answer": "SECRET"},
    )
    html = html_report([(log, [reasoned(origin={"saw_expected_answer": saw})])])
    assert ("EXPECTED" in html) == ("was shown the expected answer" in html) == bool(saw)
    assert "SECRET" not in html and "Turn 5 of one" not in html and "Turn 7 of one" in html
    assert re.findall("<blockquote[^>]*>([^<]*)", html) == ["Turn 2 of one"]
    assert "<s><bdi>NEVER SAID" in html


def test_the_file_needs_no_settings_and_no_home(tmp_path):
    script = (
        "from annotate.diagnosis.report import html_report; from tests.diagnoses import *;"
        "print(html_report([(plain_log(), [reasoned()]), (Log(**unruly_log()), unruly())], 3))"
    )
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "PYTHONUTF8": "1"}
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=env, capture_output=True)
    assert done.stderr == b"" and b"2 of 3 samples." in done.stdout
    assert list(tmp_path.iterdir()) == []


def drawn(steps, edges):
    graph = {"nodes": [{"step": step} for step in range(steps)], "edges": edges}
    found = diagnosis_of(plain_log(steps), [Prediction(log="one", graph=graph)])
    return draw(found.workings[0].propagation, None)


@pytest.mark.parametrize("seed", range(10))
def test_no_label_covers_another_and_no_two_steps_share_a_stretch_of_a_lane(seed):
    chance = random.Random(seed)
    pairs = {tuple(sorted(chance.sample(range(41), 2))) for _ in range(60)}
    drawing = drawn(40, [edge(one, None if other == 40 else other) for one, other in pairs])
    assert len(drawing.arrows) == len(pairs)
    spans = [(box.y, box.y + 46) for box in drawing.boxes]
    spans += [(arrow.y - 12, arrow.y + 4) for arrow in drawing.arrows]
    assert all(one[1] <= other[0] for one, other in pairwise(sorted(spans)))
    assert min(spans)[0] >= 0 and max(spans)[1] <= drawing.height
    lanes = [
        (arrow.edge.earlier, *map(int, bend.groups()))
        for arrow in drawing.arrows
        if (bend := re.match(r"M\d+ (\d+)H(\d+)q[^V]*V(\d+)", arrow.path))
    ]
    assert lanes and all(x >= 5 for _, _, x, _ in lanes)
    for (step, top, x, end), (other, its_top, its_x, its_end) in combinations(lanes, 2):
        assert step == other or x != its_x or end < its_top or its_end < top


def test_a_graph_too_large_to_follow_is_only_listed():
    graph = {"nodes": [{"step": step} for step in range(MOST_NODES + 1)]}
    html = html_report([(plain_log(99), [Prediction(log="one", graph=graph)])])
    assert "too large to draw" in html and "<svg" not in html and "#log-1-step-60" in html


def test_a_terminal_gets_the_same_in_brief():
    text = " ".join(diagnosis(plain_log(), [reasoned()], 2).split())
    for words in (
        "root cause · stated confidence 80%",
        "Evidence step 2: “Turn 2 of one”",
        "Flagged 1 quotation not found",
        "Instead Read it again.",
        "-0.5 short",
        "Nothing was run.",
        "step 4 (carrier) → step 7 (symptom): error shift",
        "Pruned step 3",
        "judge: step 7, not counted",
        "Sums step 2 (Agent0) 0.30; step 7 (Agent1) 0.25",
        "Not made 1 of 2 samples.",
        "4 calls · 1,234 tokens · 2.5 s",
    ):
        assert words in text
    assert "NEVER SAID" not in text


def test_nothing_in_a_sample_can_redraw_a_terminal():
    text = re.sub("\x1b\\[[01]m", "", diagnosis(Log(**unruly_log()), unruly(), 2))
    assert r"\x1b[2J" in text and not {"\x1b", "\u202e"} & set(text)
