import pytest

from annotate.projects.guidelines import differences
from annotate.projects.models import Guidelines

NEWS = "/projects/study/guidelines/"


def versions(study):
    return study.ann.call("GET", "guidelines/").json()["results"]


def made_under(person, annotation):
    return [
        each["guidelines_version"] for each in person.call("GET", f"{annotation}history/").json()
    ]


def test_only_a_change_of_text_or_categories_makes_a_version(study):
    study.admin.call("PATCH", "", guidelines="Mark causes.", guidelines_note="First")
    study.admin.call("PATCH", "", guidelines="Mark causes.", annotators_per_log=2)
    study.admin.call("PATCH", "", categories=[{"name": "Slip"}])
    assert [
        (v["version"], v["text"], len(v["categories"]), v["note"]) for v in versions(study)
    ] == [
        (3, "Mark causes.", 1, ""),
        (2, "Mark causes.", 9, "First"),
        (1, "", 9, ""),
    ]


def test_saving_the_settings_page_untouched_makes_no_version(study):
    study.set(guidelines="One line\nand another\n")
    form = study.admin.pages.get("/projects/study/settings/").context["form"]
    sent = {field.name: str(field.value() or "").replace("\n", "\r\n") for field in form}
    assert study.admin.pages.post("/projects/study/settings/", sent).status_code == 302
    assert len(versions(study)) == 2


def test_an_annotation_records_the_version_that_its_author_had_been_shown(study):
    study.add_logs("one")
    unaware, told = study.ann.claim(), study.bob.claim()
    study.set(guidelines="New")
    assert study.ann.call("GET", unaware).json()["guidelines_changed"]
    study.bob.call("POST", "guidelines/", version=2)
    for person in (study.ann, study.bob, study.cy):
        person.label(1)
    assert (made_under(study.ann, unaware), made_under(study.bob, told)) == ([1], [2])
    study.set(guidelines="Newer")
    study.add_labels("one,x,1,,r\n")
    readings = study.researcher.gold()[0]["readings"]
    assert [each["guidelines_version"] for each in readings] == [1, 2, 2, None]


def test_what_changed_is_shown_once_before_the_next_log(study):
    study.add_logs("one", "two")
    study.set(guidelines="Mark every symptom that you see.")
    study.ann.label()
    study.set(guidelines="Mark every <cause> that you see.", guidelines_note="Causes only")
    pages = study.ann.pages

    news = pages.post("/projects/study/next/", follow=True).text
    assert "Causes only" in news
    assert "symptom</del>" in news
    assert "&lt;cause&gt;</ins>" in news
    going_on = pages.post(NEWS, {"version": 3, "label": ""}, follow=True)
    assert going_on.context["annotation"].log.name == "two"
    assert "See what changed" not in pages.get("/projects/study/").text


def test_a_version_published_while_someone_reads_the_last_is_still_news(study):
    study.add_logs("one")
    study.ann.claim()
    study.set(guidelines="Second")
    study.set(guidelines="Third")
    study.ann.pages.post(NEWS, {"version": 2})
    assert "You last read version 2" in study.ann.pages.get(NEWS).text
    assert study.ann.call("POST", "guidelines/", version=9).status_code == 404


def test_someone_who_has_not_begun_is_shown_no_history(study):
    study.add_logs("one")
    study.set(guidelines="Second")
    assert "/work/" in study.ann.pages.post("/projects/study/next/").url


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a b c\nd e f", "a x c\nd e f\ng"),
        ("标记每一个错误的步骤", "标记每一个关键的步骤"),
        ("one two " * 2000, "two one " * 2000),
        ("Something", "Wholly other words"),
    ],
    ids=["words", "chinese", "long", "rewritten"],
)
def test_the_differences_hold_both_texts_whole(old, new):
    passages = differences(*(Guidelines(text=text, categories=[]) for text in (old, new)))
    for text, absent in [(old, "added"), (new, "removed")]:
        assert "".join(p.text for p in passages if p.kind != absent) == text.rstrip() + "\n"
