from pathlib import Path

from playwright.sync_api import expect

from tests.browser.test_accessibility import check
from tests.installation import FIXTURES, wait_for


def test_an_admin_finds_a_failed_job_on_a_phone_and_retries_it(site, page_of):
    project = site.project()
    upload = {"files": ("logs.jsonl", (FIXTURES / "logs.jsonl").read_bytes())}
    imports = f"projects/{project}/imports/"
    number = site.admin.post(imports, files=upload, data={"preview": "true"}).json()["id"]
    wait_for(lambda: site.admin.get(f"{imports}{number}/").json()["preview"])
    files = Path(site.installation.env["RASHOMON_HOME"]) / "files" / "imports"
    hidden = files.rename(files.with_name("hidden"))
    site.admin.post(f"{imports}{number}/", json={}).raise_for_status()
    wait_for(lambda: site.admin.get(f"{imports}{number}/").json()["job"]["state"] == "failed")
    hidden.rename(files)

    page = page_of("root", color_scheme="dark", viewport={"width": 375, "height": 800})
    page.goto(f"/projects/{project}/")
    check(page)
    page.get_by_role("link", name="failed").click()
    expect(page.get_by_text("A stored file is missing")).to_be_visible()
    check(page)
    page.get_by_role("button", name="Retry").first.click()
    assert wait_for(lambda: site.admin.get(f"{imports}{number}/").json()["report"])["imported"] == 8
