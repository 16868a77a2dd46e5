"""Nothing typed is lost."""

import pytest
from playwright.sync_api import expect

from tests.installation import PASSWORD
from tests.workspace import Workspace, a_log

SAVES = "**/marks/*/"


@pytest.fixture
def work(site, page_of):
    return Workspace(page_of("ann"), site.project([a_log("one"), a_log("two")]))


def reasons(work):
    return [mark["reason"] for mark in work.saved_marks()]


@pytest.mark.parametrize("saves_get_through", [True, False])
def test_text_is_back_after_an_instant_reload(work, saves_get_through):
    if not saves_get_through:
        work.page.context.route(SAVES, lambda route: route.abort())
    work.press("j", "f")
    work.type("Every last character")
    work.page.reload()
    expect(work.reason).to_have_value("Every last character")
    work.page.context.unroute(SAVES)
    assert reasons(work) == ["Every last character"]


def test_a_reload_returns_to_the_step_being_typed_on_however_soon(work):
    work.page.clock.install()
    work.page.clock.pause_at(work.page.evaluate("Date.now()") / 1000 + 60)
    work.press("j", "f")
    work.type("No timer has run")
    work.page.reload()
    work.expect_at(1)
    expect(work.reason).to_have_value("No timer has run")


def test_text_is_back_when_it_was_saved_just_after_the_new_page_was_made(work):
    url = work.page.url.partition("#")[0]
    made_before_the_save = work.page.request.get(url)
    work.press("f")
    work.type("Saved in between")
    assert reasons(work) == ["Saved in between"]
    work.page.route("**/activity/", lambda route: route.abort())  # its reply holds the marks too
    work.page.route(url, lambda route: route.fulfill(response=made_before_the_save))
    work.page.reload()
    expect(work.reason).to_have_value("Saved in between")


def test_text_is_back_after_the_tab_is_closed_at_once(work):
    url, context = work.page.url, work.page.context
    work.press("f")
    work.type("Closed too soon")
    work.page.close()
    page = context.new_page()
    page.goto(url)
    assert reasons(Workspace(page)) == ["Closed too soon"]
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize(
    "trouble",
    [
        lambda route: route.abort(),
        lambda route: route.fulfill(status=500, body="<h1>Oops</h1>"),
        lambda route: route.fulfill(status=200, body="<h1>Hotel wifi</h1>"),
    ],
    ids=["dropped", "500", "captive portal"],
)
def test_a_failed_save_shows_keeps_the_text_and_is_retried(work, trouble):
    work.page.route(SAVES, trouble)
    work.press("f")
    work.type("Still here")
    expect(work.state).to_have_text("Not saved")
    expect(work.reason).to_have_value("Still here")
    work.page.unroute(SAVES)
    assert reasons(work) == ["Still here"]


def test_a_save_whose_reply_was_lost_is_not_taken_for_someone_elses(work):
    work.page.route(SAVES, lambda route: (route.fetch(), route.abort()))
    work.reason.fill("A first wording")
    expect(work.state).to_have_text("Not saved")
    work.reason.fill("Put quite differently")
    work.page.unroute(SAVES)
    [mark] = work.saved_marks()
    assert (mark["reason"], mark["revision"]) == ("Put quite differently", 2)


def test_an_expired_sign_in_loses_nothing_and_work_goes_on_after_signing_in(work):
    work.page.context.clear_cookies(name="sessionid")
    work.mark_by_keys("Typed while signed out")
    expect(work.state).to_have_text("Not saved")
    with work.page.context.expect_page() as opened:
        work.page.get_by_role("link", name="Sign in again").click()
    opened.value.get_by_label("Username").fill("ann")
    opened.value.get_by_label("Password").fill(PASSWORD)
    opened.value.get_by_role("button", name="Sign in").click()
    assert reasons(work) == ["Typed while signed out"]
    work.press("s", "Enter")
    expect(work.page.get_by_text("You submitted one.")).to_be_visible()


def test_a_second_tab_follows_the_first(work):
    other = work.another_tab()
    work.reason.fill("From the first")
    expect(other.reason).to_have_value("From the first")
    other.ideal_action.fill("From the second")
    expect(work.ideal_action).to_have_value("From the second")
    assert reasons(work) == ["From the first"]


def test_two_tabs_that_edit_one_field_keep_both_texts(work):
    other = work.another_tab()
    work.page.route(SAVES, lambda route: route.abort())
    work.reason.fill("Offline thought")
    expect(work.state).to_have_text("Not saved")
    other.reason.fill("Online thought")
    other.saved_marks()
    work.page.unroute(SAVES)
    assert reasons(work) == ["Online thought\n\nOffline thought"]
    expect(work.page.get_by_text("Both texts are kept")).to_be_visible()


def test_an_edit_from_another_computer_is_combined_field_by_field(work, page_of):
    elsewhere = page_of("ann")
    elsewhere.goto(work.page.url)
    other = Workspace(elsewhere)
    other.ideal_action.fill("Their action")
    other.saved_marks()
    work.reason.fill("My reason")
    [mark] = work.saved_marks()
    assert (mark["reason"], mark["ideal_action"]) == ("My reason", "Their action")


def test_text_typed_after_another_tab_submitted_is_saved_on_revising(work):
    other = work.another_tab()
    other.press("s", "Enter")
    expect(other.page.get_by_text("You submitted one.")).to_be_visible()
    work.reason.fill("One more thing")
    expect(work.state).to_have_text("Not saved")
    work.page.get_by_role("button", name="Revise").click()
    assert reasons(work) == ["One more thing"]


def test_submitting_twice_while_a_save_is_pending_submits_the_last_text_once(work):
    held = []
    work.page.route(SAVES, lambda route: held.append(route))
    with work.page.expect_request(SAVES):
        work.mark_by_keys("Slow")
    work.press("f", "End")
    work.type(" and last")
    work.press("Control+Enter", "Enter", "Enter")
    assert len(held) == 1
    work.page.unroute(SAVES)  # lets the held save go
    expect(work.page.get_by_text("You submitted one.")).to_be_visible()
    [version] = work.stored("history/")
    assert version["marks"][0]["reason"] == "Slow and last"


def test_nothing_is_submitted_while_text_is_unsaved(work):
    work.page.route(SAVES, lambda route: route.abort())
    work.mark_by_keys("Unsaved")
    work.press("s", "Enter")
    expect(work.page.get_by_text("Not submitted")).to_be_visible()
    assert work.stored()["state"] == "draft"


def test_marking_again_after_a_slip_brings_the_text_back(work):
    work.mark_by_keys("Hard-won words")
    work.press("x")
    assert [mark["failure"] for mark in work.saved_marks()] == [False]
    work.page.reload()
    work.press("f")
    assert [(m["failure"], m["reason"]) for m in work.saved_marks()] == [(True, "Hard-won words")]


def test_text_over_the_limit_is_never_cut_and_saves_once_shortened(work):
    work.reason.fill("x" * 20_001)
    expect(work.page.locator("#trouble")).to_contain_text("At most 20,000 characters")
    expect(work.reason).to_have_value("x" * 20_001)
    work.reason.press("Backspace")
    assert reasons(work) == ["x" * 20_000]


def test_a_reason_for_skipping_survives_a_reload(work):
    work.press("Shift+S")
    work.type("I cannot read this language")
    work.page.reload()
    work.press("Shift+S", "Control+Enter")
    expect(work.page.get_by_text("You skipped one.")).to_be_visible()
    assert work.stored()["skip_reason"] == "I cannot read this language"


@pytest.mark.parametrize("save_landed", [True, False])
def test_an_edit_left_by_a_closed_tab_does_not_bring_back_a_withdrawn_mark(work, save_landed):
    other = work.another_tab()
    work.page.route(SAVES, lambda route: (save_landed and route.fetch(), route.abort()))
    work.reason.fill("Hasty")
    expect(work.state).to_have_text("Not saved")
    work.page.evaluate("void (window.fetch = () => new Promise(() => {}))")
    work.page.close()
    other.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(other.reason).to_have_value("Hasty" if save_landed else "")
    other.reason.fill("Considered")
    other.press("Escape", "x")
    other.saved_marks()
    other.press("s", "Enter")
    expect(other.page.get_by_text("You submitted one.")).to_be_visible()
    assert other.stored("history/")[0]["marks"] == []
    kept = "Considered" if save_landed else "Considered\n\nHasty"
    assert other.stored()["marks"][0]["reason"] == kept


def test_keep_working_cancels_a_submit_that_is_still_waiting(work):
    work.page.route(SAVES, lambda route: None)
    with work.page.expect_request(SAVES):
        work.mark_by_keys("Slow")
    work.press("s", "Enter")
    work.page.get_by_role("button", name="Keep working").click()
    with work.page.expect_response(f"**{work.api}"):
        work.page.unroute(SAVES)
    work.reason.fill("Slow, and more")
    assert (reasons(work), work.stored()["state"]) == (["Slow, and more"], "draft")


def test_submit_stops_when_a_mark_was_changed_elsewhere(work):
    work.mark_by_keys("What I read")
    work.saved_marks()
    work.press("s")
    work.another_tab().reason.fill("half-typ")
    expect(work.reason).to_have_value("half-typ")
    work.press("Enter")
    expect(work.page.get_by_text("Your marks were changed")).to_be_visible()
    assert work.stored()["state"] == "draft"
