"""What admins do in the browser, and how it reaches an annotator in the middle of their work."""

from playwright.sync_api import expect

from tests.workspace import Workspace, a_log


def test_an_admin_takes_a_log_back_while_its_annotator_is_typing(site, page_of):
    project = site.project([a_log(f"log{number}") for number in range(4)])
    work = Workspace(page_of("ann"), project)
    work.mark_by_keys("Half a thought")
    work.saved_marks()

    admin = page_of("root")
    admin.goto(f"/projects/{project}/assignment/")
    admin.get_by_role("button", name="Release log0 from ann").click()
    expect(admin.get_by_text("ann: released")).to_be_visible()
    work.press("j")
    work.mark_by_keys("The other half")
    assert [mark["reason"] for mark in work.saved_marks()] == ["Half a thought", "The other half"]
    work.page.reload()
    expect(work.page.locator("#standing")).to_contain_text("An admin has taken this log back")

    admin.get_by_label("Tick log1").check()
    admin.get_by_label("Tick log3").click(modifiers=["Shift"])
    expect(admin.get_by_text("3 logs ticked")).to_be_visible()
    admin.get_by_label("What to do with them").select_option(label="Assign to ann")
    admin.get_by_role("button", name="Apply").click()
    expect(admin.get_by_text("ann: assigned")).to_have_count(3)


def test_new_guidelines_reach_someone_between_two_logs(site, page_of):
    project = site.project([a_log("one"), a_log("two")], guidelines="Mark every symptom.")
    work = Workspace(page_of("ann"), project)
    site.admin.patch(f"projects/{project}/", json={"guidelines": "Mark every cause."})
    work.press("s", "Enter")
    expect(work.page.locator("ins")).to_contain_text("cause.")
    work.page.get_by_role("button", name="I have read this").click()
    expect(work.page.get_by_role("heading", level=1)).to_have_text("two")
    expect(work.page.locator("#news")).to_be_hidden()


def test_unsaved_settings_survive_a_closed_tab_and_are_forgotten_once_saved(site, page_of):
    settings = f"/projects/{site.project()}/settings/"
    page = page_of("root")
    page.goto(settings)
    page.get_by_label("Guidelines").fill("An hour of writing")
    page.get_by_label("What changed").fill("A note")
    again = page.context.new_page()
    page.close()
    again.goto(settings)
    expect(again.get_by_label("Guidelines")).to_have_value("An hour of writing")
    again.get_by_role("button", name="Save settings").click()
    expect(again.get_by_text("The settings are saved.")).to_be_visible()
    again.reload()
    expect(again.get_by_label("Guidelines")).to_have_value("An hour of writing")
    expect(again.get_by_label("What changed")).to_have_value("")
    assert again.evaluate("localStorage.length") == 0
