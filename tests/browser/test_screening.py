import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import LOOKS, check
from tests.workspace import Workspace, a_log

ANSWERS = "**/answers/*/"


@pytest.fixture
def project(site):
    logs = [a_log("one", references=[{"step": 2, "reason": "It guessed"}]), a_log("two")]
    project = site.project(logs, people=())
    site.admin.post(f"projects/{project}/members/", json={"name": "cy"}).raise_for_status()
    return project


def press(page, name):
    page.get_by_role("button", name=name).click()


def check_looks(page):
    """Light and wide, then dark and narrow."""
    for scheme, width in (LOOKS[-1], LOOKS[0]):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        check(page)


def begin(page, project):
    page.goto(f"/projects/{project}/")
    press(page, "Start the interview")
    expect(page.get_by_role("button", name="Submit answers")).to_be_enabled()
    return page.get_by_label("Your answer to question 1")


def stored(page, project):
    expect(page.locator("#save-state")).to_have_text("Saved")
    reply = page.request.get(f"/api/v1/projects/{project}/my-screening/")
    return reply.json()["interview"]["answers"][0]["text"]


def test_an_answer_outlives_an_outage_a_reload_and_a_second_tab(page_of, project):
    page = page_of("cy")
    page.on("dialog", lambda dialog: dialog.accept())
    answer = begin(page, project)
    other = page.context.new_page()
    other.goto(page.url)

    page.context.route(ANSWERS, lambda route: route.abort())
    answer.fill("Typed offline")
    expect(page.locator("#save-state")).to_have_text("Not saved")
    page.reload()
    expect(answer).to_have_value("Typed offline")
    page.context.unroute(ANSWERS)
    assert stored(page, project) == "Typed offline"
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.includes(':kept:'))") == []

    other.get_by_label("Your answer to question 1").fill("From another tab")
    expect(other.get_by_text("Both versions are kept")).to_be_visible()
    assert stored(other, project) == "Typed offline\n\nFrom another tab"


def test_a_save_whose_reply_was_lost_doubles_no_text(page_of, project):
    page = page_of("cy")
    answer = begin(page, project)
    page.route(ANSWERS, lambda route: (route.fetch(), route.abort()), times=1)
    answer.fill("A first thought")
    expect(page.locator("#save-state")).to_have_text("Not saved")
    answer.fill("A better one")
    assert stored(page, project) == "A better one"


def test_the_pages_of_both_rounds(page_of, project):
    admin, candidate = page_of("root"), page_of("cy")
    board = f"/projects/{project}/screening/"
    admin.goto(f"{board}settings/")
    admin.get_by_label("Logs in a trial").fill("1")
    press(admin, "Save")
    check_looks(admin)
    admin.get_by_role("link", name="Logs and keys").click()
    check_looks(admin)
    admin.get_by_role("link", name="Make a key for one").click()
    press(admin, "Start from the reference")
    admin.wait_for_selector("body[data-ready] #key_2_reason", state="attached")
    for key in "jjjjf":
        admin.keyboard.press(key)
    admin.keyboard.type("It never checked")
    admin.goto(admin.url.split("#")[0])  # what was typed comes back on its own step
    press(admin, "Add to the key")
    expect(admin.get_by_text("Step 6 is saved in the key.")).to_be_visible()
    check_looks(admin)

    begin(candidate, project)
    check_looks(candidate)
    for box in candidate.get_by_label("Your answer to question").all():
        box.fill("My answer")
    press(candidate, "Submit answers")
    expect(candidate.get_by_text("Your answers are submitted.")).to_be_visible()
    admin.goto(board)
    check_looks(admin)
    admin.get_by_role("link", name="Review the interview of cy").click()
    check_looks(admin)
    admin.get_by_role("group", name="Score").get_by_label("4").check()
    press(admin, "Pass")
    expect(admin.get_by_text("cy has passed round one.")).to_be_visible()

    candidate.reload()
    press(candidate, "Start the trial")
    work = Workspace(candidate)
    work.press(*"j" * 8)
    work.mark_by_keys("Too late")
    work.press("s")
    press(candidate, "Submit 1 mark")
    expect(candidate.get_by_text("Your trial is with the reviewers.")).to_be_visible()

    admin.reload()
    admin.get_by_role("link", name="Review the trial of cy").click()
    for grade in ("Correctness", "Consistency", "Explanation quality"):
        admin.get_by_role("group", name=grade).get_by_label("3").check()
    admin.get_by_label("Feedback").fill("Look earlier")
    press(admin, "Accept as a valid perspective")
    expect(admin.get_by_role("button", name="Undo accepting")).to_be_visible()
    check_looks(admin)
    admin.get_by_label("Show the key to the candidate").check()
    press(admin, "Allow a retry")
    expect(admin.get_by_text("needs 1 more screening log").first).to_be_visible()

    candidate.reload()
    expect(candidate.get_by_text("Look earlier")).to_be_visible()
    check_looks(candidate)
    candidate.get_by_role("link", name="See the key beside your marks").click()
    expect(candidate.get_by_text("It never checked")).to_be_visible()


def test_ready_made_logs_reach_a_candidate_marked_as_synthetic(site, page_of, project):
    admin, candidate = page_of("root"), page_of("cy")
    admin.goto(f"/projects/{project}/screening/logs/")
    press(admin, "Add synthetic logs")
    expect(admin.get_by_text("Added 4 synthetic logs")).to_be_visible()
    expect(admin.get_by_role("button", name="Add synthetic logs")).to_have_count(0)
    check_looks(admin)

    begin(candidate, project)
    admin.goto(f"/projects/{project}/screening/")
    address = admin.locator("a[href*='/candidates/']").first.get_attribute("href")
    waiver = {"round": "interview", "reason": "Known"}
    site.admin.post(f"{address.lstrip('/')}waivers/", json=waiver).raise_for_status()
    candidate.goto(f"/projects/{project}/")
    press(candidate, "Start the trial")
    expect(candidate.get_by_text("This log is synthetic")).to_be_visible()
    check_looks(candidate)
