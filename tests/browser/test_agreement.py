import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.test_accessibility import LOOKS, check
from tests.installation import FIXTURES


def check_every_look(page):
    for scheme, width in LOOKS[::3]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        check(page)


def test_filtering_downloading_and_opening_a_pair(site, page_of):
    project = site.project()
    site.upload(project, "logs.jsonl", (FIXTURES / "logs.jsonl").read_bytes())
    site.installation.run("import-labels", project, FIXTURES / "labels.csv")
    page = page_of("root")
    page.goto(f"/projects/{project}/results/")
    expect(page.locator("#mp-bench")).to_contain_text("56.1%")
    check_every_look(page)

    page.get_by_role("combobox", name="Agent").select_option("WebSurfer")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("#agreement")).to_contain_text("Filters: steps of agent “WebSurfer”")
    printed = site.installation.run("agreement", project, "--agent", "WebSurfer", "--json")
    alpha = json.loads(printed)["alpha"]["value"]
    expect(page.get_by_role("row", name="Krippendorff")).to_contain_text(f"{alpha:.3f}")
    with page.expect_download() as download:
        page.get_by_role("link", name="SVG of Categories", exact=True).click()
    assert "WebSurfer" in Path(download.value.path()).read_text()

    page.get_by_role("link", name="Clear").click()
    page.locator(".pairs a").first.click()
    expect(page.locator(".difference").first).to_contain_text("did not mark it")
    check_every_look(page)
