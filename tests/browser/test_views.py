"""The timeline, the message flow and a step's input."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import check
from tests.workspace import Workspace

HOSTILE = "<img src=x onerror=alert(1)>"
ERROR = [{"name": "fetch", "status": "error"}]
STEPS = [
    {"agent": "Boss", "content": f"Find the ferry {HOSTILE}", "recipient": "Web"},
    {"agent": "Web", "content": "", "kind": "tool_call", "tool_calls": [{"name": "fetch"}]},
    {"agent": "Web", "content": "404", "kind": "tool_result", "tool_calls": ERROR, "parent": 1},
    {"agent": "Web", "content": "It leaves at 7:40"},
    {"agent": HOSTILE, "content": "Agreed", "recipient": "Boss"},
    *({"agent": "Boss", "content": f"Thought {n}", "kind": "reasoning"} for n in range(5, 40)),
    {"agent": "Boss", "content": "7:40", "model_input": HOSTILE, "saw": [{"first": 0, "last": 39}]},
]
TIMED = [{**step, "time": f"2025-01-01T00:00:{n:02}Z"} for n, step in enumerate(STEPS)]


@pytest.fixture
def start(site, page_of):
    def start(**options):
        project = site.project([{"id": "ferry", "task": "Find it", "steps": TIMED}])
        return Workspace(page_of("ann", **options), project)

    return start


def test_the_timeline_and_the_log_follow_each_other(start):
    work = start()
    lanes = work.page.get_by_role("listbox")
    chosen = lanes.get_by_role("option", selected=True)
    assert not work.page.evaluate("performance.getEntries().some(e => /views/.test(e.name))")
    work.press("l")
    expect(lanes).to_be_focused()
    work.press("ArrowDown", "ArrowRight")
    work.expect_at(2)
    expect(chosen).to_have_accessible_name("Step 2 · Web · tool result · fetch · +2.0 s · error")
    work.press("Enter", "j")
    work.mark_by_keys("Made up")
    expect(chosen).to_have_accessible_name("Step 3 · Web · +3.0 s · marked")
    work.press("x")
    expect(lanes.locator(".flag")).to_have_count(0)
    work.page.locator("#span-20").click()
    work.expect_at(20)
    work.press("Escape")
    expect(lanes).to_be_hidden()
    expect(work.step(20)).to_be_focused()


def test_an_arrow_leads_to_both_steps_of_its_hand_offs(start):
    work = start()
    work.press("m")
    rows = work.page.get_by_role("listbox").get_by_role("option")
    expect(rows).to_have_count(3)
    work.page.get_by_role("button", name=f"1 hand-off from Web to {HOSTILE}, inferred").click()
    expect(rows).to_have_text([re.compile("inferred.*It leaves at 7:40")])
    rows.click()
    work.expect_at(3)
    work.press("ArrowRight", "Enter")
    expect(work.step(4)).to_be_focused()
    assert work.page.locator("img").count() == 0


def test_a_long_history_opens_in_place_and_an_unrecorded_input_says_so(start):
    work = start()
    given = work.page.get_by_role("group", name="Given")
    work.press("j", "p")
    expect(given).to_contain_text(re.compile("did not record.*addressed to it.*Find the ferry"))
    work.page.locator("#outline a").last.click()
    given.get_by_role("button", name="Show earlier steps (36 more)").click()
    given.get_by_role("button", name="Show earlier steps (15 more)").click()
    expect(given.locator(".earlier")).to_have_count(40)
    expect(given.locator(".earlier > summary").first).to_be_focused()
    work.press("Enter")
    expect(given.locator(".opened").first).to_contain_text(HOSTILE)
    expect(work.page.get_by_role("group", name="Produced")).to_contain_text("7:40")
    work.expect_at(40)
    assert work.page.locator("img").count() == 0


def test_a_view_that_arrives_late_leaves_the_caret_alone(start):
    work, held = start(), []
    work.page.route("**/timeline/*", lambda route: held.append(route))
    with work.page.expect_request("**/timeline/*"):
        work.press("l", "f")
    work.type("lmp, ")
    held[0].continue_()
    expect(work.page.get_by_role("listbox")).to_be_visible()
    work.type("and more")
    assert [mark["reason"] for mark in work.saved_marks()] == ["lmp, and more"]


@pytest.mark.parametrize("lost", ["**/panel.js", "**/flow/*"])
def test_a_view_that_could_not_load_says_so_and_can_be_tried_again(start, lost):
    work = start()
    work.page.route(lost, lambda route: route.abort(), times=1)
    work.press("m")
    expect(work.page.locator("#viewer")).to_contain_text("again")
    work.press("m", "m")
    expect(work.page.get_by_role("listbox")).to_be_focused()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 375)])
def test_the_views_pass_axe_and_leave_the_fields_in_sight(start, scheme, width):
    work = start(color_scheme=scheme, viewport={"width": width, "height": 800})
    work.press("j", "j", "j")
    work.mark_by_keys("A reason")
    for key, part in [("l", ".timeline .span"), ("m", ".handoff"), ("p", ".opened .set")]:
        work.press(key)
        expect(work.page.locator(part).first).to_be_attached()
        check(work.page)
        work.page.get_by_role("button", name="Taller").click()
        expect(work.reason).to_be_in_viewport(ratio=1)


def test_among_many_agents_only_those_in_view_have_a_lane(site, page_of):
    steps = [{"agent": f"Agent{n // 20}", "content": "Working"} for n in range(600)]
    work = Workspace(page_of("ann"), site.project([{"id": "many", "task": "t", "steps": steps}]))
    lanes = work.page.get_by_role("listbox").get_by_role("group")
    work.press("l")
    expect(lanes.first).to_have_accessible_name("Agent0")
    assert lanes.count() < 10
    work.press("End")
    expect(work.page.get_by_role("option", name="Step 599")).to_be_in_viewport()
    work.press("0")
    expect(lanes).to_have_count(30)
