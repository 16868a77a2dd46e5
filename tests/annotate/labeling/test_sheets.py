import pytest

from annotate.labeling.models import Annotation, Submission
from annotate.projects import members
from annotate.projects.models import Role
from tests.study import Person, a_file

SHEET = "one,Mia Lee,1,Gremlins,Odd\none,Mia Lee,4,planning error,Vague\none,tom,,,\n"


@pytest.fixture(autouse=True)
def logs(study):
    study.add_logs("one", "two")


def test_a_sheet_brings_its_people_categories_and_empty_readings(study):
    report = study.add_labels(SHEET)
    assert (report.imported, report.errors) == (2, 0)
    assert report.notes == [
        "New members, who cannot sign in: Mia Lee, tom.",
        "New categories: Gremlins.",
    ]
    [log] = study.researcher.gold(min_annotators=2)
    assert len(log["annotators"]) == 2
    assert [(s["step"], s["consensus"], s["perspectives"][0]["category"]) for s in log["gold"]] == [
        (1, 0.5, "Gremlins"),
        (4, 0.5, "Planning Error"),
    ]


def test_importing_a_sheet_again_changes_nothing(study):
    study.add_labels(SHEET)
    report = study.add_labels(SHEET)
    assert (report.imported, report.duplicates, report.notes) == (0, 2, [])
    assert Submission.objects.count() == 2


def test_rows_that_differ_are_refused_with_all_of_their_sheet(study):
    study.add_labels(SHEET)
    people = study.project.members.count()
    [problem] = study.add_labels("two,zed,1,New kind,r\none,tom,2,,r\n").problems
    assert str(problem).startswith("sheet.csv: row 3: tom already has another annotation of one")
    assert (Annotation.objects.count(), study.project.members.count()) == (2, people)
    assert not study.project.categories.filter(name="New kind").exists()


def test_replacing_keeps_the_earlier_version(study):
    own = study.ann.label(1, 2)
    assert study.add_labels("one,ann,2,,Better\n", replace=True).replaced == 1
    assert len(study.ann.call("GET", f"{own}history/").json()) == 2
    marks = study.ann.call("GET", own).json()["marks"]
    assert [(mark["step"], mark["reason"]) for mark in marks if mark["failure"]] == [(2, "Better")]
    assert study.log("one").submitted == 1


def test_not_even_replacing_overwrites_what_someone_is_typing(study):
    study.ann.mark(study.ann.claim(), 1)
    [problem] = study.add_labels("one,ann,1,,Other\n", replace=True).problems
    assert "unsubmitted work" in problem.cause


def test_one_bad_row_stores_nothing(study):
    report = study.add_labels("one,x,1,,r\none,x,99,,r\nthree,x,1,,r\n")
    assert [problem.place[:5] for problem in report.problems] == ["row 3", "row 4"]
    assert not Annotation.objects.exists()


def test_imported_labels_may_exceed_the_target(study):
    study.add_labels("".join(f"one,p{n},1,,r\n" for n in range(5)))
    assert study.log("one").submitted == 5
    assert study.admin.call("GET", "progress/").json() == {
        "logs": 2,
        "new": 1,
        "started": 0,
        "complete": 1,
        "annotations": 3,
        "wanted": 6,
        "extra": 0,
        "retired": 0,
    }


def test_naming_an_account_in_a_sheet_gives_it_no_access(study):
    study.add_labels("one,outsider,1,,r\n")
    assert study.outsider.call("GET", "").status_code == 404


def test_someone_named_in_a_sheet_who_later_joins_is_not_given_that_log_again(study):
    study.add_labels("one,Tom,1,,r\n")
    tom = Person("tom")
    members.add_member(study.project, tom.user, Role.ANNOTATOR, by=None, screened=True)
    assert tom.call("POST", "next/").json()["log"] == "two"


def test_not_even_replacing_overwrites_the_kept_text_of_an_unmarked_step(study):
    study.ann.mark(study.ann.claim(), 1, failure=False)
    study.ann.label(2)
    assert study.add_labels("one,ann,1,,Other\n", replace=True).errors == 1
    assert study.add_labels("one,ann,3,,Other\n", replace=True).replaced == 1
    assert study.add_labels("one,ann,2,,Again\n", replace=True).replaced == 1


def test_a_blank_row_beside_ticked_ones_is_not_taken_for_a_mark(study):
    sheet = "log,annotator,step,failure,reason\none,x,1,,\none,x,2,yes,Bad\n"
    report = study.load("labels", a_file("sheet.csv", sheet))
    assert (report.imported, report.problems[0].place) == (0, "row 2, column failure")
