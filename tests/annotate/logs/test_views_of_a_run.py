from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotate.logs import clock, reading, step_html
from annotate.logs.given import given_at
from annotate.logs.handoffs import flow_of
from annotate.logs.timeline import timeline_of
from attribution.logs import Log, Step


def step(agent="A", at=None, content="text", **fields):
    if at is not None:
        fields["time"] = (datetime(2025, 1, 1, tzinfo=UTC) + timedelta(seconds=at)).isoformat()
    return Step(agent=agent, content=content, **fields)


def log(*steps, **fields):
    return Log(id="run", task="t", steps=steps, **fields)


def places(timeline):
    return [(bar.left, bar.right) for bar in timeline.bars]


def test_a_log_without_times_goes_by_order():
    timeline = timeline_of(log(step("A"), step("B", time="yesterday"), step("A")))
    assert (timeline.by, places(timeline)) == ("order", [(0, 1), (1, 2), (2, 3)])
    assert [bar.lane for bar in timeline.bars] == [0, 1, 0]


def test_durations_without_times_set_the_widths():
    timeline = timeline_of(log(step(duration=1), step(duration=3)))
    assert (timeline.by, places(timeline)) == ("duration", [(0, 15), (15, 60)])


def test_steps_lie_by_the_clock_and_overlapping_ones_are_stacked():
    # 20 seconds over 60 slots.
    steps = step(at=5, duration=10), step(at=0, duration=10), step(at=15, duration=5)
    timeline = timeline_of(log(*steps))
    assert (timeline.by, places(timeline)) == ("time", [(15, 45), (0, 30), (45, 60)])
    assert ([bar.row for bar in timeline.bars], timeline.lanes[0].rows) == ([1, 0, 0], 2)
    assert timeline.bars[0].about == "+5.0 s · took 10.0 s"


def test_a_long_pause_is_shortened_but_a_long_step_is_not():
    paused = timeline_of(log(step(at=0, duration=5), step(at=7205, duration=5)))
    assert (places(paused), paused.pauses) == ([(0, 30), (33, 63)], [(30, 33, "2 h 0 min")])
    assert (33, "+2:00:05") in paused.ticks
    assert timeline_of(log(step(at=0, duration=7205), step(at=7205, duration=5))).pauses == []


def test_a_step_without_a_time_follows_the_one_before_and_gets_no_tick():
    timeline = timeline_of(log(step(), step(at=0, duration=10), step(), step(at=20)))
    assert places(timeline) == [(0, 1), (1, 31), (31, 32), (61, 62)]
    assert [bar.untimed for bar in timeline.bars] == [True, False, True, False]
    assert [at for at, _ in timeline.ticks] == [1, 31, 61]


SECONDS = st.none() | st.sampled_from([0, 1e-9, 1, 5]) | st.floats(0, 1e7)
LENGTHS = SECONDS | st.sampled_from([-1, 1e308])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("AB"), SECONDS, LENGTHS), min_size=1, max_size=12))
def test_any_times_give_every_step_room_in_the_order_of_the_clock(rows):
    steps = [step(agent, at, duration=length) for agent, at, length in rows]
    timeline = timeline_of(log(*steps))
    assert all(0 <= left <= right - 0.98 and right < 200 for left, right in places(timeline))
    lefts = [bar.left for bar in timeline.bars]
    assert all(later - earlier > 0.98 for earlier, later in pairwise(sorted(lefts)))
    timed = sorted((each.time, n) for n, each in enumerate(steps) if each.time)
    assert all(lefts[one] < lefts[other] for (_, one), (_, other) in pairwise(timed))


@pytest.mark.parametrize(
    ("seconds", "offset", "length"),
    [(0.25, "+0.2 s", "250 ms"), (59.99, "+1:00", "1 min 0 s"), (3725, "+1:02:05", "1 h 2 min")],
)
def test_times_in_words(seconds, offset, length):
    assert (clock.offset_words(seconds), clock.length_words(seconds)) == (offset, length)


TEAM = log(
    step("user", content="Find it"),
    step("Boss", content="Search", recipient="Web"),
    step("Boss", kind="reasoning"),
    step("Web", content="Found  \n it"),
    step("Clerk", kind="state"),
    step("Web", kind="tool_call"),
    step("Boss", content="Check", recipient="Ghost"),
    step("Web"),
)


def test_hand_offs_are_inferred_only_from_a_turn_that_names_nobody():
    found = [
        (each.step, each.sender, each.recipient, each.inferred, each.next_step, each.text)
        for each in flow_of(TEAM).handoffs
    ]
    assert found == [
        (0, "user", "Boss", True, 1, "Find it"),
        (1, "Boss", "Web", False, 3, "Search"),
        (3, "Web", "Boss", True, 6, "Found it"),
        (6, "Boss", "Ghost", False, None, "Check"),
    ]


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        (0, []),
        (5, [(1, "addressed to it"), (3, "earlier in this turn")]),
        (6, [(3, "spoke just before")]),
        (7, []),
    ],
)
def test_an_unrecorded_input_is_what_was_addressed_since_the_last_turn(number, expected):
    found = given_at(TEAM, number)
    assert (found.recorded, [(each.step, each.why) for each in found.earlier]) == (False, expected)


def test_a_recorded_history_comes_in_pages_with_each_step_once():
    saw = [{"first": 20, "last": 39}, {"first": 2, "last": 30}, {"first": 5, "last": 6}]
    steps = [step()] * 40 + [step(saw=saw, model_input="Now"), step()]
    long = log(*steps, agents=[{"name": "A", "instructions": "Be <brief>"}])
    last, first = given_at(long, 40), given_at(long, 40, before=15)
    assert (last.recorded, last.model_input, last.more, first.more) == (True, "Now", 13, 0)
    assert [each.step for each in first.earlier + last.earlier] == list(range(2, 40))
    assert last.instructions == "<p>Be &lt;brief&gt;</p>"
    assert given_at(long, 41).recorded_at == 40


def test_a_tool_step_shows_its_tool_time_and_error_as_text():
    call = {"name": "<run>", "status": "error"}
    failed = step(at=2, duration=0.5, kind="tool_result", content="# a\n- b", tool_calls=[call])
    shown = reading.shown_steps(log(step(at=0), failed))
    for html in (step_html.outline(shown), step_html.steps(shown)):
        assert (html.count("&lt;run&gt;"), html.count(">error<")) == (1, 1)
    assert "+2.0 s · took 500 ms" in step_html.steps(shown)
    assert reading.formatted(failed) == "<pre><code># a\n- b</code></pre>"


def test_arguments_given_as_json_text_are_indented_with_their_scripts_in_lines():
    call = {"name": "run", "arguments": r'{"code":"a\nprint(\"\\n\")","path":"C:\\new"}'}
    html = reading.formatted(step(tool_calls=[call]))
    assert '{\n  <span class="f">"code"</span>: <span class="s lines">a\nprint("\\n")<' in html
    assert '</span>  <span class="f">"path"</span>' in html
    assert r'"C:\\new"' in html


def test_a_state_snapshot_is_folded():
    steps = [step(kind=kind, content="x" * 100) for kind in ("state", "message")]
    assert [each.folds for each in reading.shown_steps(log(*steps))] == [True, False]
