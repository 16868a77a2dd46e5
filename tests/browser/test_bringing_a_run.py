from playwright.sync_api import expect

from tests.browser.test_agreement import check_every_look
from tests.installation import FIXTURES


def test_a_run_is_checked_accepted_and_pooled(site, page_of):
    project = site.project()
    site.upload(project, "logs.jsonl", (FIXTURES / "logs.jsonl").read_bytes())
    site.installation.run("import-run", project, FIXTURES / "one-guess.jsonl")
    page = page_of("root")
    page.goto(f"/projects/{project}/bring-run/")
    check_every_look(page)
    page.get_by_label("Model", exact=True).fill("My model")
    page.get_by_label("Choose files of predictions").set_input_files(FIXTURES / "predictions.jsonl")
    expect(page.locator("main")).to_contain_text("Missing logs, which score 0: 1")
    expect(page.locator("main")).to_contain_text("My model")
    check_every_look(page)
    page.get_by_role("button", name="Score it with these gaps").click()
    expect(page.get_by_role("link", name="Download its predictions")).to_be_visible()

    page.get_by_role("link", name="Runs", exact=True).click()
    check_every_look(page)
    for name in ("one-guess", "predictions"):
        page.get_by_label(f"Pool {name}").check()
    page.get_by_label("Name of the ensemble").fill("Both")
    page.get_by_role("button", name="Pool them").click()
    expect(page.locator("main")).to_contain_text("8 of 8 logs, in 29 samples")
