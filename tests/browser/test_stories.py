"""Whole jobs, from the first click to the last."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import check
from tests.installation import FIXTURES, PASSWORD, wait_for
from tests.real_data import REAL_DATA, needs_real_data
from tests.workspace import Workspace, a_log


def tab_to(page, name):
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent") == name:
            return page.keyboard.press("Enter")
    raise AssertionError(f"Tab does not reach {name}")


def label_by_keyboard(page, project, steps):
    page.goto(f"/projects/{project}/")
    tab_to(page, "Start labelling")
    work = Workspace(page)
    for step in steps:
        work.press("/")
        work.type(f"#{step}")
        work.press("Enter")
        work.mark_by_keys(f"Keyboard view of {step}")
    work.press("s", "Enter")
    expect(page.get_by_text("You submitted")).to_be_visible()


def label_by_mouse(page, project, steps, name):
    work = Workspace(page, project)
    expect(page.locator("body")).not_to_contain_text("Keyboard view")
    for step in steps:
        page.locator(f"#outline a[href='#step-{step}']").click()
        page.get_by_role("radio", name="Failure", exact=True).check()
        work.reason.fill(f"{name} view of {step}")
        work.ideal_action.fill(f"{name} would redo it")
    page.get_by_role("button", name="Submit", exact=True).click()
    page.get_by_role("button", name=f"Submit {len(steps)} marks").click()
    expect(page.get_by_text("You submitted")).to_be_visible()


@pytest.mark.parametrize(
    ("path", "log_id", "shared"),
    [
        (FIXTURES / "logs.jsonl", "travel/ferry", 4),
        pytest.param(
            REAL_DATA / "who-and-when/Hand-Crafted/46.json",
            "Hand-Crafted/46",
            112,
            marks=needs_real_data,
        ),
    ],
    ids=["sample", "real"],
)
def test_three_annotators_label_a_log_and_a_researcher_downloads_its_gold(
    site, page_of, path, log_id, shared
):
    project = site.project(people=("ann", "bob", "cy"))
    site.admin.post(f"projects/{project}/members/", json={"name": "rae", "role": "researcher"})
    site.upload(project, f"{path.parent.name}/{path.name}", path.read_bytes())
    label_by_keyboard(page_of("ann"), project, [shared, 6])
    label_by_mouse(page_of("bob"), project, [0, shared], "Bob's")
    label_by_mouse(page_of("cy"), project, [6, shared], "Cy's")

    page = page_of("rae")
    page.goto(f"/projects/{project}/logs/")
    page.get_by_role("link", name=f"Results of {log_id}").click()
    expect(page.locator(".gold").first).to_contain_text("3 of 3 votes")
    expect(page.locator(f"#step-{shared}")).to_have_class(re.compile("heat4"))
    page.get_by_role("link", name="Project results").click()
    expect(page.locator("#votes tbody tr").last).to_contain_text(
        re.compile(r"3 votes\s*1 step[\s\S]*33.3%")
    )
    page.get_by_role("link", name="Export", exact=True).click()
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()

    [log] = map(json.loads, Path(download.value.path()).read_bytes().splitlines())
    assert log["id"] == log_id
    assert [(s["step"], s["votes"]) for s in log["gold"]] == [(shared, 3), (6, 2), (0, 1)]
    assert [view["reason"] for view in log["gold"][0]["perspectives"]] == [
        f"{who} view of {shared}" for who in ("Keyboard", "Bob's", "Cy's")
    ]


def test_a_visitor_gives_the_third_opinion_and_sees_the_consensus(installation, open_page):
    with installation.serving("demo") as server:
        page = open_page(server.url)
        page.goto("/")
        page.get_by_role("button", name="Enter as a visitor").click()
        work = Workspace(page, "sample-study")
        work.press(*"jjjj")
        work.mark_by_keys("That boat takes no cars")
        work.press("s", "Enter")
        page.get_by_role("link", name="See its consensus").click()
        page.get_by_role("button", name="See the results").click()
        expect(page.locator(".gold").first).to_contain_text("3 of 3 votes")
        expect(page.locator(".gold").first).to_contain_text("That boat takes no cars")
        expect(page.get_by_text("model-labelled").first).to_be_attached()


def test_a_new_admin_goes_from_the_printed_link_to_a_first_log(installation, open_page):
    with installation.serving() as server:
        page = open_page(server.url)
        page.goto(wait_for(lambda: re.search(r"http\S+/setup/\S+", server.said()))[0])
        page.get_by_label("Username").fill("ada")
        for field in page.get_by_label("Password").all():
            field.fill(PASSWORD)
        page.get_by_role("button", name="Create the account").click()
        page.get_by_role("link", name="New project").click()
        page.get_by_label("Name").fill("Pilot")
        page.get_by_role("button", name="Create project").click()
        page.get_by_role("link", name="Import logs").click()
        page.get_by_label("Choose files of logs").set_input_files(FIXTURES / "logs.jsonl")
        expect(page.locator(".glimpse")).to_contain_text("travel/ferry")
        check(page)
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_text("8 logs imported.")).to_be_visible()
        page.get_by_role("link", name="Members").click()
        page.get_by_role("link", name="ada", exact=True).click()
        page.get_by_label("Reason").first.fill("It is my own study")
        page.get_by_role("button", name="Waive both rounds").click()
        expect(page.get_by_text("ada needs no screening, and can label")).to_be_visible()
        expect(Workspace(page, "pilot").step(0)).to_be_visible()


def drop(page, target, paths):
    """A drop as the operating system makes it, which is the only kind that carries folders."""
    box = page.locator(target).bounding_box()
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": box["x"] + 20, "y": box["y"] + 20, "data": data}
        devtools.send("Input.dispatchDragEvent", event)


@pytest.mark.parametrize("as_folder", [True, False])
def test_184_dropped_files_are_all_imported(site, page_of, tmp_path, as_folder):
    for number in range(184):
        folder = tmp_path / "runs" / ("early" if number < 126 else "late")
        folder.mkdir(parents=True, exist_ok=True)
        log = {name: value for name, value in a_log(number).items() if name != "id"}
        (folder / f"{number % 126}.json").write_text(json.dumps(log))
    project, page = site.project(), page_of("root")
    page.goto(f"/projects/{project}/imports/")
    drop(page, "#logs .drop", [tmp_path / "runs"] if as_folder else tmp_path.rglob("*.json"))
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("184 logs imported")).to_be_visible()
    late = site.admin.get(f"projects/{project}/logs/", params={"split": "late"}).json()
    assert late["count"] == (58 if as_folder else 0)


def test_a_dropped_label_sheet_with_a_fault_is_reported_by_row(site, page_of, tmp_path):
    (tmp_path / "sheet.csv").write_text("log,annotator,step\none,x,1\none,x,99\n")
    page = page_of("root")
    page.goto(f"/projects/{site.project([a_log('one')])}/imports/")
    drop(page, "#labels .drop", [tmp_path / "sheet.csv"])
    expect(page.get_by_text("sheet.csv: row 3")).to_be_visible()
    expect(page.get_by_text("Nothing is stored")).to_be_visible()
