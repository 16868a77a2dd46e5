import json

from playwright.sync_api import expect

from tests.browser.test_accessibility import LOOKS, check
from tests.installation import wait_for
from tests.study import a_log


def test_an_admin_sees_why_an_import_failed_and_retries_it(site, page_of):
    project = site.project()
    imports = f"projects/{project}/imports/"
    stored = site.installation.folder / "home" / "files" / "imports"
    earlier = set(stored.rglob("*"))
    files = {"files": ("one.jsonl", json.dumps(a_log("one")))}
    batch = site.admin.post(imports, files=files, data={"preview": True}).json()["id"]

    def state():
        return site.admin.get(f"{imports}{batch}/").json()["job"]["state"]

    wait_for(lambda: state() == "done")
    [original] = [path for path in set(stored.rglob("*")) - earlier if path.is_file()]
    mislaid = original.rename(original.with_name("mislaid"))
    site.admin.post(f"{imports}{batch}/").raise_for_status()
    wait_for(lambda: state() == "failed")

    page = page_of("root")
    page.goto("/")
    page.get_by_role("link", name="Jobs").click()
    job = page.get_by_role("listitem").filter(has_text=f"{project} ·")
    expect(job).to_contain_text("A stored file is missing")
    for scheme, width in LOOKS[::3]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        check(page)

    mislaid.rename(original)
    job.get_by_role("button", name="Retry").click()
    expect(page.get_by_text("1 job queued again")).to_be_visible()
    wait_for(lambda: state() == "done")
    assert site.admin.get(f"projects/{project}/logs/").json()["count"] == 1
