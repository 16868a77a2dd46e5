import csv
import io
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.agreement.pictures.catalogue import NAMES
from annotate.projects.models import Event, Topic
from tests.study import a_log, run_jobs

AWKWARD = "=<script>&\x01李明"


def picture(study, name):
    study.researcher.call("GET", f"agreement/pictures/{name}")
    run_jobs()
    reply = study.researcher.call("GET", f"agreement/pictures/{name}")
    assert (
        reply.content
        == study.researcher.pages.get(f"/projects/study/results/pictures/{name}").content
    )
    return reply.content


def words(svg):
    return " ".join(" ".join(ElementTree.fromstring(svg).itertext()).split())


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.mark.parametrize("query", ["", "?category=unused", "?split=none"])
def test_every_picture_downloads_even_with_nothing_in_it_and_none_is_audited(example, query):
    for name in NAMES:
        assert "Filters: " in words(picture(example, f"{name}.svg{query}"))
        assert "Filters: " in rows(picture(example, f"{name}.csv{query}"))[0]["basis"]
    assert example.researcher.pages.get(f"/projects/study/results/{query}").status_code == 200
    assert not Event.objects.filter(topic=Topic.DOWNLOADS).exists()


def test_a_download_has_the_filtered_numbers_and_says_so(example):
    drawn = words(picture(example, "mp-bench.svg?agent=Agent1"))
    for shown in ("33.3%", "66.7%", "56.1%", "arXiv 2603.25001", "steps of agent “Agent1”"):
        assert shown in drawn
    assert "Left out: 1 log (fewer than two annotations)" in drawn
    listed = rows(picture(example, "mp-bench.csv?agent=Agent1"))
    assert [(row["measure"], float(row["value"]), row["agent"]) for row in listed[:3]] == [
        ("Steps", 1, "Agent1"),
        ("This study", 1 / 3, "Agent1"),
        ("MP-Bench", 0.561, "Agent1"),
    ]


def test_only_logs_with_three_annotations_stand_beside_mp_bench(example):
    example.add_labels("unread,x,1,,r\nunread,y,2,,r\n")
    ours = [row for row in rows(picture(example, "mp-bench.csv")) if row["measure"] == "This study"]
    assert [float(row["value"]) for row in ours] == [0.4, 0, 0.6]
    assert "1 of 2 here" in ours[0]["basis"]


def test_awkward_names_stay_text_and_long_lists_fold(study):
    agents = [AWKWARD, *(f"Agent {n}" for n in range(13))]
    study.add_logs(a_log("one") | {"steps": [{"agent": a, "content": "c"} for a in agents]})
    study.add_labels("".join(f"one,person{n},0,,r\n" for n in range(10)))
    drawn = words(picture(study, "agents.svg"))
    assert "=<script>&\ufffd李明" in drawn
    assert "top 10 of 14 agents" in drawn
    assert "Agent 9" not in drawn
    listed = {row["agent name"] for row in rows(picture(study, "agents.csv"))}
    assert listed == {f"'{AWKWARD}", *agents[1:]}
    assert "8 of 10 annotators" in words(picture(study, "pairs.svg"))
    assert len({row["pair"] for row in rows(picture(study, "pairs.csv"))}) == 45
    page = study.researcher.pages.get("/projects/study/results/").text
    assert ("<script>&" in page, page.count("/results/pairs/")) == (False, 28 + 45)


def test_an_unknown_picture_is_not_found(example):
    for name in ("votes.png", "nothing.svg"):
        assert example.researcher.call("GET", f"agreement/pictures/{name}").status_code == 404


@pytest.mark.parametrize("path", ["", "pairs/A04/A05/"])
def test_the_queries_of_a_page_do_not_grow_with_the_logs(example, path):
    def queries(names):
        example.add_logs(*names)
        example.add_labels("".join(f"{n},ann,1,{n},r\n{n},bob,2,,r\n" for n in names))
        example.researcher.pages.get(f"/projects/study/results/{path}")
        with CaptureQueriesContext(connection) as made:
            assert (
                example.researcher.pages.get(f"/projects/study/results/{path}").status_code == 200
            )
        return len(made)

    assert queries("abcde") == queries("fghij")
