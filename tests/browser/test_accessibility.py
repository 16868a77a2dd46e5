"""Every page passes axe and fits its window, light and dark, wide and narrow."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.installation import FIXTURES
from tests.workspace import Workspace

LOOKS = [("light", 1440), ("dark", 1440), ("light", 375), ("dark", 375)]


def check(page):
    page.wait_for_load_state()
    violations = Axe().run(page).response["violations"]
    found = [(each["id"], [node["html"][:150] for node in each["nodes"]]) for each in violations]
    assert found == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


@pytest.fixture(params=LOOKS, ids=lambda look: f"{look[0]}-{look[1]}")
def look(request):
    scheme, width = request.param
    return {"color_scheme": scheme, "viewport": {"width": width, "height": 800}}


@pytest.fixture
def project(site):
    project = site.project(guidelines=(FIXTURES / "guidelines.md").read_text())
    site.upload(project, "logs.jsonl", (FIXTURES / "logs.jsonl").read_bytes())
    site.installation.run("import-labels", project, FIXTURES / "labels.csv")
    return project


def test_the_workspace_and_its_dialogs(page_of, project, look):
    page = page_of("ann", **look)
    work = Workspace(page, project)
    work.press("j", "j")
    work.mark_by_keys("A reason")
    work.saved_marks()
    check(page)
    for key in ("?", "s", "Shift+S", "q", "g", "a", "/"):
        work.press(key)
        check(page)
        work.press("Escape")
    page.goto(f"/projects/{project}/work/")
    check(page)


def test_the_pages_of_a_study(site, page_of, open_page, project, look):
    page = page_of("root", **look)
    site.admin.patch(f"projects/{project}/", json={"guidelines": "Mark only causes."})
    member = site.admin.get(f"projects/{project}/members/").json()["results"][1]["id"]
    held = {"log": "travel/ferry", "member": member}
    site.admin.post(f"projects/{project}/assignment/assign/", json=held).raise_for_status()
    admins = ("assignment/", f"members/{member}/", "audit/", "delete/", "guidelines/2/")
    for path in ("", "imports/", "members/", "settings/", "work/", *admins, "exports/"):
        page.goto(f"/projects/{project}/{path}")
        check(page)
    page.get_by_role("button", name="Export").click()
    expect(page.get_by_role("link", name="Download")).to_be_visible()
    check(page)
    for path, link in [
        ("imports/", "Logs from logs.jsonl"),
        ("logs/", "data/rainfall"),
        ("logs/", "Results of code/split-bill"),
    ]:
        page.goto(f"/projects/{project}/{path}")
        page.get_by_role("link", name=link, exact=True).click()
        check(page)
    for path in (f"/projects/{project}/logs/", "/", "/new-project/", "/accounts/password/", "/x"):
        page.goto(path)
        check(page)
    signed_out = open_page(site.url, **look)
    signed_out.goto("/")
    check(signed_out)
