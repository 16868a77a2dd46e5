import time

from attribution.llm.setbacks import Setbacks


def test_only_a_call_begun_after_an_error_shows_whose_fault_it_was():
    setbacks, before = Setbacks(), time.time() - 1
    for log in "abc":
        setbacks.erred(log, f"work {log}", "Trouble.")
    assert setbacks.outage
    assert (setbacks.answered("d", before), setbacks.outage) == ([], False)
    assert setbacks.answered("e", time.time()) == ["work a", "work b", "work c"]


def test_a_model_that_has_answered_no_other_log_fails_none():
    setbacks = Setbacks()
    setbacks.erred("a", "work", "Trouble.")
    assert setbacks.answered("a", time.time()) == setbacks.finish() == []


def test_a_stored_reply_does_not_disprove_an_outage():
    setbacks = Setbacks()
    for log in "abc":
        setbacks.erred(log, log, "Trouble.")
        assert setbacks.answered("stored", None) == []
    assert (setbacks.outage, setbacks.finish()) == (True, [])
