import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import LOOKS, check
from tests.study import a_log

SHEET = """log,annotator,step,reason,ideal_action
one,x,2,Wrong month,Check the date
one,y,2,Wrong pier,Read the map
one,x,5,Gave up,Try again
two,x,1,Guessed,Ask
two,y,1,Guessed,Ask
"""


@pytest.fixture
def project(site):
    project = site.project([a_log("one"), a_log("two")], annotators_per_log=2)
    site.upload(project, "sheet.csv", SHEET.encode(), kind="labels")
    return project


def open_review(page, project):
    page.goto(f"/projects/{project}/review/")
    check(page)
    page.get_by_role("link", name="one", exact=True).click()
    page.wait_for_selector("body[data-ready]")
    return page.locator("#gold-2"), page.locator("#gold-5")


def test_a_log_is_reviewed_by_keys_and_no_typing_is_lost(site, page_of, project):
    page = page_of("root")
    first, second = open_review(page, project)
    press, lit = page.keyboard.press, first.locator(".lit:not(.perspective)")
    first.locator(".merged .point").nth(1).hover()
    expect(lit).to_have_text(["Wrong pier", "Wrong pier A04"])
    first.locator(".source").nth(1).focus()
    expect(lit).to_have_text(["Instead Check the date", "Check the date A03"])

    press("j")
    for key, state in [("a", "approved"), ("u", "unreviewed"), ("a", "approved")]:
        press(key)
        expect(second.locator(".review-state")).to_have_text(state)
    press("c")
    page.keyboard.type("a jam")
    press("Escape")
    press("k")
    press("m")
    expect(first.get_by_role("alert")).to_contain_text("RASHOMON_MERGE_MODEL")
    press("e")
    point = first.get_by_role("textbox", name="Reason, point 1")
    point.fill("June, and not May")
    page.reload()
    expect(point).to_have_value("June, and not May")

    site.upload(project, "late.csv", b"log,annotator,step,reason\none,z,2,Too slow\n", "labels")
    point.press("Control+Enter")
    expect(first.get_by_role("alert")).to_contain_text("has changed since you read it")
    expect(first.locator(".perspective")).to_have_count(3)
    press("Control+Enter")
    expect(first.get_by_role("alert")).to_have_text("No point cites the reason of A05.")
    first.get_by_role("group", name="Sources of Reason, point 1").get_by_label("A05").check()
    press("Control+Enter")
    expect(first.locator(".merged")).to_contain_text(re.compile("Edited by A01.*June, and", re.S))
    expect(point).to_be_hidden()

    second.get_by_label("Comment on step 5").press("Control+Enter")
    expect(second.locator(".comment")).to_contain_text("a jam")
    expect(second.get_by_label("Comment on step 5")).to_be_hidden()
    page.reload()
    expect(page.get_by_text("2 of 2 approved")).to_be_visible()
    expect(page.locator("textarea:visible")).to_have_count(0)
    press("n")
    expect(page.get_by_role("heading", name="two")).to_be_visible()


@pytest.mark.parametrize(("scheme", "width"), [LOOKS[0], LOOKS[-1]])
def test_a_stale_text_is_shown_and_can_go_back_to_verbatim(site, page_of, project, scheme, width):
    page = page_of("root", color_scheme=scheme, viewport={"width": width, "height": 800})
    first, _ = open_review(page, project)
    first.get_by_role("button", name="Approve").dblclick()
    expect(first.locator(".review-state")).to_have_text("approved")
    site.upload(project, "late.csv", b"log,annotator,step,reason\none,z,2,Too slow\n", "labels")
    page.reload()
    expect(first.locator("ins")).to_contain_text("Too slow")
    for key in ("v", "c", "Escape", "e"):
        page.keyboard.press(key)
    check(page)
    first.get_by_role("button", name="Use the verbatim text").click()
    expect(first.locator(".merged")).to_contain_text("Too slow")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Merge again")


def test_no_draft_is_lost_to_a_second_tab_or_to_its_step_leaving_the_gold(site, page_of, project):
    one = page_of("root")
    open_review(one, project)
    two = one.context.new_page()
    two.goto(one.url)
    two.wait_for_selector("body[data-ready]")
    for page, text in [(one, "From tab one"), (two, "From tab two")]:
        for keys in (["j", "c"], ["Escape", "e"]):
            for key in keys:
                page.keyboard.press(key)
            page.keyboard.type(text)
    two.keyboard.press("Control+Enter")
    expect(two.locator("#gold-5 .review-state")).to_have_text("approved")

    one.reload()
    expect(one.locator("#gold-5 .editor textarea").first).to_have_value(re.compile("From tab one"))
    comment = one.locator("#gold-5 .commenting textarea").input_value()
    assert sorted(comment.split("\n\n")) == ["From tab one", "From tab two"]

    sheet = site.installation.folder / "fewer.csv"
    sheet.write_text(SHEET.replace("one,x,5,Gave up,Try again\n", ""))
    site.installation.run("import-labels", project, sheet, "--replace")
    one.reload()
    expect(one.locator(".notice", has_text="no longer in the gold")).to_contain_text("From tab one")
