import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attribution.labels import Point
from attribution.merging.checks import Fault, check
from attribution.merging.context import Context, Excerpt

LOG = Context(
    (
        Excerpt(
            7, "Surfer", 'Page says "Winter Sailings": 07:40, 1,500 seats. https://f.example/may'
        ),
    )
)
MAY = "It read the May timetable although the task asks about June."
MONTH = "Wrong month: the timetable is not for June."
CHECK = "It never confirmed the departure with the harbour office."


def faults(texts, *points):
    sources = {f"R{n}": Point(text=text, sources=("ada",)) for n, text in enumerate(texts, 1)}
    cited = [Point(text=text, sources=tuple(labels.split())) for text, labels in points]
    return {problem.fault for problem in check(cited, sources, LOG)}


def test_a_faithful_rewording_passes():
    both = "Surfer read the timetable for the wrong month, May, while the task asked about June."
    assert faults([MAY, MONTH, CHECK], (both, "R1 R2"), (CHECK, "R3")) == set()


def test_every_source_must_be_cited():
    assert faults([MAY, CHECK], (MAY, "R1")) == {Fault.UNCITED}
    assert faults([MAY, CHECK]) == {Fault.UNCITED}


@pytest.mark.parametrize("labels", ["", "R9", "A1", "R1 R9"])
def test_every_point_needs_real_sources(labels):
    assert faults([MAY], (MAY, "R1"), ("It read the timetable.", labels)) == {Fault.UNSOURCED}


def test_citing_a_view_without_saying_it_drops_it():
    assert Fault.DROPPED in faults([MAY, CHECK], (MAY, "R1 R2"))


def test_a_minority_view_cannot_hide_behind_the_words_that_it_shares():
    minority = "It read the timetable although the task forbids browsing."
    assert Fault.DROPPED in faults([MAY, minority], (MAY, "R1 R2"))


def test_each_sentence_of_a_source_must_survive():
    assert faults([f"{MAY} {CHECK}"], (MAY, "R1")) == {Fault.DROPPED}


def test_a_source_of_short_words_must_survive_too():
    assert faults([MAY, "Bad URL"], (MAY, "R1 R2")) == {Fault.DROPPED}


@pytest.mark.parametrize("detail", ["See row 12.", "See https://f.example/june."])
def test_a_sources_numbers_and_urls_must_survive(detail):
    assert faults([f"{MAY} {detail}"], (MAY, "R1")) == {Fault.DROPPED}


def test_the_numbering_of_a_list_may_go():
    assert faults([f"1. {MAY}\n2. {CHECK}"], (MAY, "R1"), (CHECK, "R1")) == set()


def test_an_added_sentence_is_caught():
    assert faults([MAY], (f"{MAY} Its browser had crashed.", "R1")) == {Fault.UNSUPPORTED}


def test_a_point_cannot_borrow_support_from_someone_who_did_not_say_it():
    assert faults([MAY, CHECK], (MAY, "R1 R2"), (CHECK, "R2")) == {Fault.MISCREDITED}


def test_a_word_in_common_earns_no_credit():
    other = "It never confirmed the timetable with the harbour office."
    assert faults([MAY, other], (MAY, "R1 R2"), (other, "R1 R2")) == {Fault.MISCREDITED}


def test_what_two_people_both_say_is_credited_to_both():
    first, second = f"Wrong timetable. {CHECK}", "Wrong timetable, left over from winter."
    points = [("Wrong timetable.", "R1 R2"), (CHECK, "R1"), ("It is left over from winter.", "R2")]
    assert faults([first, second], *points) == set()


@pytest.mark.parametrize(
    "detail",
    [
        "150",
        "7:45",
        "４２",
        "https://f.example/ma",
        "www.other.example",
        '"summer sailings"',
        "'summer sailings'",
        "“summer”",
        "「夏季」",
        "`open_page`",
    ],
)
def test_an_invented_number_url_or_quotation_is_caught(detail):
    assert faults([MAY], (f"{MAY[:-1]}, with {detail}.", "R1")) == {Fault.INVENTED}


@pytest.mark.parametrize(
    "detail",
    ["1500", "7:40", "step 7", "(https://f.example/may)", "“winter sailings,”", "it's the users'"],
)
def test_a_detail_from_the_log_is_no_invention(detail):
    assert faults([MAY], (f"{MAY[:-1]}, with {detail}.", "R1")) == set()


def test_a_number_is_not_put_into_someone_elses_mouth():
    late = "It stopped at row 12."
    assert faults([MAY, late], (f"{MAY[:-1]} 12.", "R1"), (late, "R2")) == {Fault.INVENTED}


def test_an_id_stays_out_of_the_text():
    assert faults([f"{MAY} 1"], (f"R1: {MAY}", "R1")) == {Fault.INVENTED}


@pytest.mark.parametrize(
    ("first", "second", "both"),
    [
        (
            "代理查看了五月的时刻表。",
            "没有向港口确认出发时间。",
            "代理查看了五月时刻表，也没有向港口确认时间。",
        ),
        (
            "Агент открыл майское расписание.",
            "Никто не проверил время отправления.",
            "Открыто майское расписание, время отправления не проверено.",
        ),
        (
            "गलत महीने की समयसारणी पढ़ी।",
            "बंदरगाह से पुष्टि नहीं की।",
            "गलत महीने की समयसारणी पढ़ी और बंदरगाह से पुष्टि नहीं की।",
        ),
    ],
)
def test_the_checks_work_in_other_scripts(first, second, both):
    assert faults([first, second], (both, "R1 R2")) == set()
    assert Fault.DROPPED in faults([first, second], (first, "R1 R2"))


PIECES = st.sampled_from(
    [*"\"'`“”「」.,:。\n ", "1. ", "000", "word", "R1", "http://", "渡", "\u0301"]
)
TEXTS = st.lists(PIECES | st.text(max_size=3), min_size=1).map("".join).filter(str.strip)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(TEXTS, min_size=1, max_size=3))
def test_repeating_every_source_always_passes(texts):
    points = [(text.strip(), f"R{n}") for n, text in enumerate(texts, 1)]
    assert faults(texts, *points) == set()
