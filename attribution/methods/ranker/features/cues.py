"""Everyday English and programming words. None belongs to one framework."""


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(f" {phrase.strip()} " for phrase in text.split(","))


CUES = {
    "error": _phrases(
        "traceback, exception, error occurred, timed out, permission denied,"
        "no such file, command not found, access denied, forbidden, not found"
    ),
    "obstacle": _phrases(
        "unable, cannot, can t, could not, couldn t, did not, didn t, does not, doesn t, failed,"
        "no results, not available, unavailable, unfortunately, not able, insufficient, missing,"
        "unsuccessful, without success, not provide, not contain, no relevant"
    ),
    "assumption": _phrases(
        "assume, assuming, assumed, assumption, suppose, hypothetical, hypothetically, simulate,"
        "simulated, simulating, simulation, placeholder, mock, dummy, synthetic, sample data,"
        "example data, for example purposes, replace with, replace this, let s say, guess"
    ),
    "hedge": _phrases(
        "probably, likely, perhaps, maybe, might, seems, appears, approximately, roughly,"
        "estimate, estimated, possibly, typically, unclear"
    ),
    "correction": _phrases(
        "apologize, apologies, sorry, mistake, wrong, discrepancy, oversight, instead,"
        "is incorrect, was incorrect, are incorrect, were incorrect,"
        "try again, retry, different approach, alternative, corrected, fix, revise, refine, again"
    ),
    "conclusion": _phrases(
        "therefore, thus, hence, answer is, final answer, conclude, conclusion, result is,"
        "in summary, we get, we find, we found, i found"
    ),
    "approval": _phrases(
        "is verified, been verified, have verified, confirmed, confirms, is correct, are correct,"
        "successfully, agree, thank, thanks, great, well done, completed"
    ),
    "intention": _phrases(
        "let s, let me, i will, we will, i ll, we ll, we need, next step, plan, proceed"
    ),
    "request": _phrases("please, could you, can you, would you"),
    "search": _phrases("search, searched, searching, query, look up, lookup"),
}

_COMMON = """
a about after all also an and any are as at be been but by can could did do does each for from had
has have here how i if in into is it its let may me more most my no not now of on one only or other
our please s should so some such than that the their them then there these they this those to us
use using was we were what when where which who will with would you your
"""
COMMON = frozenset(_COMMON.split())
