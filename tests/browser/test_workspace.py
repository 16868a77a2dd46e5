import re

import pytest
from playwright.sync_api import expect

from tests.workspace import Workspace, a_log

LONG = "\n\n".join(f"Filler paragraph {number}." for number in range(80))


@pytest.fixture
def start(site, page_of):
    def start(*contents, **settings):
        agents = [{"name": "Agent0", "instructions": "Be brief"}]
        logs = [a_log("one", *contents, agents=agents), a_log("two")]
        return Workspace(page_of("ann"), site.project(logs, **settings))

    return start


def test_the_task_agents_and_guidelines_are_a_key_away(start):
    work = start(guidelines="Look *closely*")
    for key, text in [("t", "The task of one"), ("a", "Be brief"), ("g", "Look closely")]:
        work.press(key)
        expect(work.page.locator(".briefing:visible")).to_contain_text(text)
    work.press("Escape")
    expect(work.page.locator(".briefing:visible")).to_have_count(0)


def test_moving_between_steps_needs_no_network(start):
    work = start(*(f"Turn {number}" for number in range(130)))
    work.page.context.route("**", lambda route: route.abort())
    work.press(*"j" * 129)
    work.expect_at(129)
    expect(work.step(129)).to_be_in_viewport()
    expect(work.step(129)).to_contain_text("Turn 129", use_inner_text=True)


def test_scrolling_away_changes_the_current_step_unless_one_is_writing(start):
    work = start(*[LONG] * 30)

    def scroll_on():
        work.page.mouse.move(600, 500)
        work.page.mouse.wheel(0, 2000)

    scroll_on()
    expect(work.step(0)).not_to_have_class(re.compile("current"))
    expect(work.page.locator(".step.current")).to_be_in_viewport()
    work.press("f")
    scroll_on()
    expect(work.page.locator(".step.current")).not_to_be_in_viewport()
    work.page.wait_for_timeout(500)
    expect(work.page.locator(".step.current")).to_have_class(re.compile("marked"))


def test_each_step_has_a_link(start):
    work = start(*[LONG] * 120)
    work.page.goto(work.page.url.partition("#")[0] + "#step-97")
    work.page.reload()
    expect(work.page.locator(".step.formatted")).to_have_count(120)
    expect(work.step(97).locator("header")).to_be_in_viewport()
    work.press("k")
    expect(work.page).to_have_url(re.compile("#step-96$"))


def test_the_raw_text_is_a_key_away_and_long_steps_fold(start):
    work = start("**Bold** move\n\n" + LONG)
    expect(work.step(0).locator("strong")).to_be_visible()
    last = work.step(0).locator(".set p").last
    folded = work.step(0).bounding_box()["height"]
    work.press("o")
    last.scroll_into_view_if_needed()
    assert work.step(0).bounding_box()["height"] > 4 * folded
    work.press("Shift+O")
    assert work.step(0).bounding_box()["height"] == folded
    work.press("r")
    expect(work.step(0)).to_contain_text("**Bold** move", use_inner_text=True)


@pytest.mark.parametrize("text", ["末班渡轮", "NEEDLE here", "hidden-address"])
def test_search_finds_folded_text_and_brings_it_into_view(start, text):
    work = start(
        "Start", LONG, f"{LONG}\n\n末班渡轮 **needle** here [x](https://example.com/hidden-address)"
    )
    expect(work.page.locator(".step.formatted")).to_have_count(3)
    work.press("/")
    work.page.keyboard.insert_text(text)
    work.press("Enter")
    expect(work.page.locator("#hits")).to_have_text("1 of 1 match")
    work.expect_at(2)
    found = work.page.evaluate(
        """() => {
          const [range] = CSS.highlights.get("found-here");
          const { top, bottom } = range.getBoundingClientRect();
          return [range.toString(), top > 0 && bottom < innerHeight];
        }"""
    )
    assert found == [text.lower(), True]


def test_enter_and_n_both_go_on_to_the_next_match(start):
    work = start()
    work.press("/")
    work.type("turn")
    work.press("Enter", "n", "Enter", "n", "Shift+N")
    expect(work.page.locator("#hits")).to_have_text("3 of 9 matches")
    work.expect_at(2)


def test_a_huge_step_loads_on_demand_and_is_still_searched(start):
    work = start("QUJD" * 1_250_000 + " the very end", *(f"Turn {n}" for n in range(499)))
    assert len(work.page.content()) < 1_000_000
    work.press("/")
    work.type("very end")
    expect(work.page.locator("#hits")).to_have_text("1 match")
    work.press("Enter")
    expect(work.step(0).locator(".raw > div").last).to_be_in_viewport()
    assert work.step(0).locator(".raw").evaluate("raw => raw.textContent.length") == 5_000_013


def test_markup_in_a_log_is_text_and_the_browser_fetches_nothing(site, page_of):
    bait = '<script>document.title="ran"</script><p hx-get="/bait">'
    bait += f"![x]({site.url}/bait)<img src=/bait>"
    agents = [{"name": bait[:60], "instructions": bait}]
    log = a_log("<b>one</b>", bait, task=bait, final_answer=bait, agents=agents)
    page, asked = page_of("ann"), []
    page.on("request", lambda request: asked.append(request.url))
    work = Workspace(page, site.project([log], guidelines=bait))
    work.mark_by_keys("</script>" + bait)
    work.saved_marks()
    page.reload()
    work.press("a", "g", "t")
    expect(work.step(0)).to_contain_text(bait, use_inner_text=True)
    assert page.title() == "<b>one</b> · Rashomon"
    assert [url for url in asked if "bait" in url] == []


def test_shortcuts_are_quiet_while_typing_and_composing(start):
    work = start()
    work.press("f")
    work.type("jks/?x")
    devtools = work.page.context.new_cdp_session(work.page)
    devtools.send("Input.imeSetComposition", {"text": "du", "selectionStart": 2, "selectionEnd": 2})
    work.reason.dispatch_event("keydown", {"key": "Escape", "isComposing": True})
    devtools.send("Input.insertText", {"text": "渡"})
    expect(work.reason).to_be_focused()
    work.expect_at(0)
    assert [mark["reason"] for mark in work.saved_marks()] == ["jks/?x渡"]


def test_typing_right_after_clicking_failure_goes_into_the_reason(start):
    work = start()
    work.page.get_by_text("Failure", exact=False).filter(
        has=work.page.locator("[value=yes]")
    ).click()
    expect(work.reason).to_be_focused()
    work.type("skips a check")
    assert [mark["reason"] for mark in work.saved_marks()] == ["skips a check"]


def test_a_passage_selected_with_the_mouse_is_quoted_as_the_log_has_it(start):
    work = start("Intro", "It leaves at **7:40** sharp.\n\nMore text.")
    work.step(1).locator(".set p").first.click(click_count=3)
    work.page.get_by_role("button", name="Quote this").click()
    [mark] = work.saved_marks()
    assert (mark["step"], mark["quote"]) == (1, "It leaves at **7:40** sharp.")


def test_every_field_can_be_set_by_keyboard(start):
    work = start()
    work.press("j", "j", "q", *["Shift+ArrowRight"] * 6, "Enter")
    work.mark_by_keys("Why", "How")
    work.press("d", "c", "ArrowDown", "Enter", "j", "[")
    work.expect_at(2)
    [mark] = work.saved_marks()
    assert mark | {"revision": 0, "writers": {}} == {
        "step": 2,
        "failure": True,
        "reason": "Why",
        "ideal_action": "How",
        "category": "Planning Error",
        "quote": "Turn 2",
        "decisive": True,
        "revision": 0,
        "writers": {},
    }


def test_submit_asks_for_what_is_missing_and_points_out_unread_steps(start):
    work = start(*[LONG] * 12)
    work.press("j", "f")
    work.type("Only a reason")
    work.press("Escape", "k", "s")
    dialog = work.page.get_by_role("dialog")
    expect(dialog).to_contain_text(re.compile(r"You have not read (9|10) steps"))
    expect(dialog).to_contain_text("The other 11 steps will count as no failure")
    expect(dialog.get_by_role("button", name="Submit 1 mark")).to_be_disabled()
    work.press("Enter")
    work.expect_at(1)
    expect(work.ideal_action).to_be_focused()


def test_no_failure_here_is_a_vote_and_the_next_log_follows(start):
    work = start()
    work.page.get_by_role("button", name="No failure here").click()
    work.page.get_by_role("button", name="Submit: no failure here").click()
    expect(work.page.get_by_role("heading", name="two", exact=True)).to_be_visible()
    assert [version["marks"] for version in work.stored("history/")] == [[]]


def test_submitted_work_is_listed_and_can_be_revised(start):
    work = start()
    work.mark_by_keys("First thought")
    work.press("s", "Enter")
    expect(work.page.get_by_text("You submitted one.")).to_be_visible()
    work.page.locator("a.crumb").click()
    work.page.get_by_role("link", name="My work").click()
    work.page.get_by_role("link", name="one", exact=True).click()
    expect(work.reason).not_to_be_editable()
    work.press("e")
    work.reason.fill("Second thought")
    work.press("Control+Enter", "Enter")
    expect(work.page.get_by_role("heading", name="My work")).to_be_visible()
    history = work.stored("history/")
    assert [each["marks"][0]["reason"] for each in history] == ["First thought", "Second thought"]


def test_a_reload_keeps_the_place_and_what_was_read(start):
    work = start(*[LONG] * 12)
    work.press("j", "j", "j", "j")
    with work.page.expect_response("**/activity/"):
        work.page.evaluate("dispatchEvent(new Event('pagehide'))")
    work.page.goto(work.page.url.partition("#")[0])
    work.expect_at(4)
    expect(work.page.locator("#outline a").nth(2)).to_have_class(re.compile("read"))
    expect(work.page.locator("#outline a").nth(11)).not_to_have_class(re.compile("read"))


def test_idle_time_is_not_reported_as_active(site, page_of):
    page, reported = page_of("ann"), []
    page.clock.install()
    work = Workspace(page, site.project([a_log("one")]))
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 300)
    # Or a jump of the clock would time out a report under way, which would then be sent again.
    page.evaluate("void (AbortSignal.timeout = () => new AbortController().signal)")
    page.on(
        "request", lambda r: "activity" in r.url and reported.append(r.post_data_json["seconds"])
    )
    for pause in (0, 40, 3600, 20):
        page.clock.fast_forward(pause * 1000)
        work.press("j")
    work.press("s", "Enter")
    expect(page.get_by_text("You submitted one.")).to_be_visible()
    assert 60 <= sum(reported) <= 65
