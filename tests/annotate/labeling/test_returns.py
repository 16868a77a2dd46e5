import pytest

from annotate.labeling.models import Return
from annotate.labeling.returns import return_annotation
from annotate.refusals import Refusal
from tests.slots import offered


def send_back(study, address, comment="Say what was wrong with the date"):
    return return_annotation(study.reviewer.member, int(address.split("/")[2]), comment)


def test_returned_work_comes_next_counts_meanwhile_and_keeps_both_versions(study):
    study.add_logs("one", "two")
    annotation = study.ann.label(1, reason="Bad")
    study.bob.label(1)
    send_back(study, annotation)

    assert "look again at" in study.ann.pages.get("/projects/study/").text
    again = study.ann.call("POST", "next/").json()
    assert (again["log"], again["returns"][0]["comment"][:8]) == ("one", "Say what")
    study.ann.mark(annotation, 1, reason="It used the May timetable")
    [log] = study.researcher.gold(min_annotators=1)
    assert log["gold"][0]["perspectives"][0]["reason"] == "Bad"

    assert study.ann.call("POST", f"{annotation}submit/").json()["returns"] == []
    history = study.ann.call("GET", f"{annotation}history/").json()
    assert [(each["marks"][0]["reason"], each["revised_on_request"]) for each in history] == [
        ("Bad", False),
        ("It used the May timetable", True),
    ]
    [log] = study.researcher.gold(min_annotators=1)
    assert [each["revised_on_request"] for each in log["readings"]] == [True, False]
    assert offered(study.ann) == "two"


def test_returning_twice_is_returning_once(study):
    study.add_logs("one")
    annotation = study.ann.label(1)
    assert send_back(study, annotation) == send_back(study, annotation)


def test_what_cannot_be_revised_blind_is_not_returned(study):
    study.add_logs("one")
    lead = study.join("lead", "admin")
    seen, draft, fine = lead.label(1), study.ann.claim(), study.bob.label(1)
    lead.call("POST", "results/one/")
    for address, comment, cause in [
        (seen, "More", "no longer revise it blind"),
        (draft, "More", "no such submitted annotation"),
        (fine, " ", "Say what"),
    ]:
        with pytest.raises(Refusal, match=cause):
            send_back(study, address, comment)
    assert not Return.objects.exists()


@pytest.mark.parametrize(("reason", "state"), [("Bad", "submitted"), ("Half a bett", "revising")])
def test_a_withdrawn_return_keeps_what_was_typed_and_flags_no_revision(study, reason, state):
    study.add_logs("one")
    annotation = study.ann.label(1, reason="Bad")
    send_back(study, annotation)
    study.ann.mark(annotation, 1, reason=reason)
    study.reviewer.call("DELETE", f"submitted-annotations/{annotation.split('/')[2]}/return/")
    now = study.ann.call("GET", annotation).json()
    assert (now["state"], now["returns"], now["marks"][0]["reason"]) == (state, [], reason)
    study.ann.call("POST", f"{annotation}submit/")
    assert not study.researcher.gold(min_annotators=1)[0]["readings"][0]["revised_on_request"]
