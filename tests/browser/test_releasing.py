import hashlib
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.test_screening import check_looks, press
from tests.installation import FIXTURES


def freeze(page, name):
    page.get_by_label("Name").fill(name)
    press(page, "Freeze the release")
    expect(page.get_by_role("heading", name="What it holds")).to_be_visible()


def test_a_release_goes_from_its_credits_to_a_strangers_download(site, page_of, open_page):
    project = site.project()
    site.upload(project, "logs.jsonl", (FIXTURES / "logs.jsonl").read_bytes())
    site.upload(project, "labels.csv", (FIXTURES / "labels.csv").read_bytes(), "labels")
    page = page_of("root")
    page.goto(f"/projects/{project}/releases/")
    page.get_by_role("link", name="New release").click()
    expect(page.get_by_role("button", name="Freeze the release")).to_be_disabled()
    page.get_by_role("link", name="Give the credits").click()
    for label, text in [("Creator", "A lab"), ("Licence", "MIT"), ("URL", "https://example.org/")]:
        page.get_by_label(label).fill(text)
    check_looks(page)
    press(page, "Save the credits")
    page.get_by_label("Divide it into").check()
    check_looks(page)
    freeze(page, "v1")

    page.get_by_label("Whom it is for").fill("A journal")
    press(page, "Make a link")
    check_looks(page)
    stranger = open_page(site.url)
    stranger.goto(page.get_by_role("textbox", name="Link for A journal").input_value())
    check_looks(stranger)
    with stranger.expect_download() as download:
        stranger.get_by_role("link", name=re.compile("Download")).first.click()
    digest = hashlib.sha256(Path(download.value.path()).read_bytes()).hexdigest()
    expect(stranger.get_by_text(digest)).to_be_visible()
    press(page, "Revoke")
    assert stranger.reload().status == 404

    page.goto(f"/projects/{project}/new-release/?min_annotators=2")
    freeze(page, "v2")
    page.get_by_role("link", name="What changed").click()
    expect(page.get_by_text("3 logs added, 0 removed")).to_be_visible()
    check_looks(page)
