import pytest

from tests.study import a_log

VIEWS = ["timeline/", "flow/", "given/?step=1"]


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_holds_nothing_hidden_and_is_only_for_a_log_that_was_given(study, view):
    hidden = {"expected_answer": "SECRET", "metadata": {"answer": "SECRET"}}
    study.add_logs(a_log("one", references=[{"step": 1, "reason": "SECRET"}], **hidden))
    study.set(show_expected_answer=False)
    study.bob.label(1, reason="SECRET")
    address = f"/projects/study/logs/{study.log('one').pk}/{view}"
    assert study.ann.pages.get(address).status_code == 404
    study.ann.claim()
    reply = study.ann.pages.get(address).text
    assert "Agent1" in reply
    assert "SECRET" not in reply


@pytest.mark.parametrize("query", ["step=9", "step=-1", "step=x", "step=1&before=x"])
def test_the_input_of_no_step_is_refused(study, query):
    study.add_logs("one")
    reply = study.admin.pages.get(f"/projects/study/logs/{study.log('one').pk}/given/?{query}")
    assert (reply.status_code, "Give a step from 0 to 8." in reply.text) == (400, True)


def test_a_success_is_shown_unless_it_would_give_away_the_expected_answer(study):
    study.add_logs(a_log("one", succeeded=True, final_answer="42"))
    address = f"/projects/study/work/{study.ann.claim().split('/')[2]}/"
    assert "the run succeeded" in study.ann.pages.get(address).text
    study.set(show_expected_answer=False)
    assert "succeeded" not in study.ann.pages.get(address).text
