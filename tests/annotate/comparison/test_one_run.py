import html
import json
import re

import pytest

from annotate.labeling.models import Exposure
from annotate.projects.models import Role
from tests.releasing import freeze
from tests.runs import a_sample, add_run
from tests.study import run_jobs


@pytest.fixture
def run(study):
    """Twelve logs with two annotations of three. Only log 0 has a mark of the category Rare."""
    study.add_logs(*(f"log{n}" for n in range(12)), "unread")
    rows = "".join(
        f"log{n},x,2,Plan & do,Why\nlog{n},y,2,,Why\nlog{n},y,5,,Why\n" for n in range(12)
    )
    study.add_labels(rows + "log0,x,7,Rare,Why\n")
    tries = [a_sample(f"log{n}", 2 if n < 3 else 7) for n in range(11)]
    return add_run(study, *tries, a_sample("unread", 1), against="live:2")


def ask(person, path, method="GET"):
    person.call("GET", path)
    run_jobs()
    return person.call(method, path).json()


def names(reply):
    return [log["log"] for log in reply["results"]]


def test_a_job_counts_and_the_page_follows(study, run):
    address = f"/projects/study/runs/{run.pk}/people/"
    assert study.researcher.call("GET", f"runs/{run.pk}/people/").status_code == 202
    assert "data-live" in study.researcher.pages.get(address).text
    run_jobs()
    text = study.researcher.pages.get(address).text
    assert "It finds 3 of the 25 marked steps" in text and "data-live" not in text
    assert "Left out: 1 log (fewer than 2 annotations)" in text
    assert "no prediction</a> for 1 of these logs" in text
    assert "states no confidence" in text


def test_new_labels_make_the_numbers_stale_until_they_are_counted(study, run):
    path = f"runs/{run.pk}/people/"
    assert ask(study.researcher, path)["logs"] == 12
    study.add_labels("unread,x,1,,Why\nunread,y,1,,Why\n")
    assert study.researcher.call("GET", path).json()["stale"] is True
    found = ask(study.researcher, path)
    assert (found["logs"], found["stale"]) == (13, False)


def test_a_basis_without_gold_says_what_to_do(study, run):
    assert ask(study.researcher, f"runs/{run.pk}/people/?against=live")["findings"] == {}
    page = study.researcher.pages.get(f"/projects/study/runs/{run.pk}/people/?against=live")
    assert "Choose something else to compare against" in page.text


def test_every_link_of_a_chart_lists_the_logs_that_it_counts(study, run):
    findings = ask(study.researcher, f"runs/{run.pk}/people/")["findings"]
    bars = {
        b["bar"]: b["logs"]
        for f in findings.values()
        for g in f["groups"]
        for b in (g, *g["parts"])
    }
    text = study.researcher.pages.get(f"/projects/study/runs/{run.pk}/people/").text
    listed = {}
    for link in re.findall(r'href="([^"]*bar=[^"]*)"', text):
        context = study.researcher.pages.get(html.unescape(link)).context
        listed[context["filters"]["bar"]] = context["page"].paginator.count
    assert listed["category.found:Plan & do"] == 3
    assert {bar: n for bar, n in listed.items() if n} == {bar: n for bar, n in bars.items() if n}


def test_the_list_is_filtered_and_ordered(study, run):
    def listed(query):
        return names(ask(study.researcher, f"runs/{run.pk}/logs/?{query}"))

    assert listed("outcome=found") == ["log0", "log1", "log2"]
    assert listed("outcome=unanswered") == ["log11"]
    assert listed("outcome=no-gold") == ["unread"]
    assert listed("q=LOG1&order=late") == ["log10", "log1", "log11"]
    assert study.researcher.call("GET", f"runs/{run.pk}/logs/?order=x").status_code == 400


def test_previous_and_next_stay_within_the_list(study, run):
    ask(study.researcher, f"runs/{run.pk}/logs/")
    pages = study.researcher.pages
    listed = pages.get(f"/projects/study/runs/{run.pk}/logs/?outcome=found").text
    link, walked = re.search(r'href="([^"]*/compare/[^"]*)"', listed), []
    while link:
        page = pages.get(html.unescape(link[1]))
        walked.append((page.context["log"].id, 'rel="prev"' in page.text))
        link = re.search(r'rel="next" href="([^"]*)"', page.text)
    assert walked == [("log0", False), ("log1", True), ("log2", True)]
    assert "3 of 3 in the list" in page.text


def test_only_the_logs_that_a_list_shows_count_as_seen(study, run):
    ask(study.researcher, f"runs/{run.pk}/logs/?bar=category:Rare")
    assert [each.log.name for each in Exposure.objects.all()] == ["log0"]


def test_a_list_hides_logs_that_one_could_label_and_its_count_ignores_the_filters(study, run):
    blind = study.join("blind", Role.ADMIN)
    blind.call("POST", "compare/log1/")
    path = f"runs/{run.pk}/logs/"
    for query in ("", "?outcome=found", "?q=log1"):
        found = ask(blind, path + query)
        assert (names(found), found["hidden"]) == (["log1"], 12)
    page = blind.pages.get(f"/projects/study/compare/{study.log('log1').pk}/?from={run.pk}")
    assert "1 of 1 in the list" in page.text

    address = f"/projects/study/{path}?outcome=found&all=1"
    assert "You could still label or revise 12 logs" in blind.pages.get(address).text
    assert Exposure.objects.count() == 1
    assert "log2" in blind.pages.post(address, {"reveal": ""}, follow=True).text
    assert ask(blind, path)["hidden"] == 0


def test_small_bars_are_withheld_only_from_someone_who_could_label(study, run):
    blind = study.join("blind", Role.ADMIN)
    path = f"runs/{run.pk}/people/"
    assert "Rare" in json.dumps(ask(study.researcher, path))
    found = ask(blind, path)
    assert "Rare" not in json.dumps(found)
    assert found["findings"]["category"]["withheld_groups"] == 1
    for tab in ("people", "logs"):
        assert "Rare" not in blind.pages.get(f"/projects/study/runs/{run.pk}/{tab}/").text
    assert ask(blind, f"runs/{run.pk}/logs/", "POST")["count"] == 13
    assert "Rare" in json.dumps(ask(blind, path))


def test_everything_is_withheld_on_a_few_logs_even_against_references(study):
    log = {"id": "one", "task": "", "steps": [{"agent": "A", "content": ""}]}
    study.add_logs(log | {"references": [{"step": 0}]})
    path = f"runs/{add_run(study, a_sample('one', 0), against='references').pk}/people/"
    found = ask(study.join("blind", Role.ADMIN), path)
    assert found["findings"] == {} and "fewer than 5 logs" in found["withheld"]
    assert ask(study.researcher, path)["findings"]["recall"]["logs"] == 1


def test_a_release_keeps_its_gold_when_the_labels_move_on(study, run):
    freeze(study, min_annotators=2)
    study.add_labels("log3,z,7,,Why\n")
    for against, found in (("release:v1", []), ("live:2", [7])):
        [listed] = ask(study.researcher, f"runs/{run.pk}/logs/?q=log3&against={against}")["results"]
        [shown] = study.researcher.call("GET", f"compare/log3/?against={against}").json()["runs"]
        assert listed["found"] == shown["found"] == found
    outside = study.researcher.call("GET", "compare/unread/?against=release:v1").json()
    assert outside["no_gold"] == "not in v1"
