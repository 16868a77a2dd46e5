from playwright.sync_api import expect

from tests.browser.test_accessibility import check
from tests.study import a_log


def test_a_rule_is_written_tried_and_switched_on(site, page_of):
    project = site.project([a_log(name, references=[{"step": 1}]) for name in ("one", "two")])
    page = page_of("root")
    page.goto(f"/projects/{project}/rules/")
    check(page)
    page.get_by_role("link", name="Write a rule").click()
    page.get_by_label("Name").fill("Second turn")
    page.get_by_label("Why it is a fault").fill("It strays.")
    page.get_by_label("Better action").fill("Stay on the task.")
    page.reload()
    expect(page.get_by_label("Name")).to_have_value("Second turn")
    page.get_by_label("Pattern").first.fill("turn (1")
    page.get_by_role("button", name="Save and try it").click()
    expect(page.get_by_text("This is no RE2 pattern")).to_be_visible()
    check(page)
    page.get_by_label("Pattern").first.fill("turn [12]")
    page.get_by_role("button", name="Save and try it").click()

    expect(page.get_by_text("2 of 4 hits, on 2 logs")).to_be_visible()
    expect(page.get_by_role("button", name="Switch on")).to_be_enabled()
    check(page)
    page.get_by_role("button", name="Switch on").click()
    expect(page.get_by_text("The rule is on")).to_be_visible()
