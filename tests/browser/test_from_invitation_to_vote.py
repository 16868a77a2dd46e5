"""A study from an empty project to its first vote, with nothing but the pages."""

import json

from playwright.sync_api import expect

from tests.installation import PASSWORD
from tests.workspace import Workspace, a_log

KEY = "It trusted the first result"
LOGS = [a_log("screening", references=[{"step": 2, "reason": KEY}]), a_log("real")]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).click()


def set_up(admin):
    admin.goto("/new-project/")
    admin.get_by_label("Name").fill("Ferries")
    press(admin, "Create project")
    follow(admin, "Import logs")
    lines = "\n".join(map(json.dumps, LOGS)).encode()
    upload = {"name": "logs.jsonl", "mimeType": "text/plain", "buffer": lines}
    admin.locator("input[type=file]").first.set_input_files(upload)
    admin.get_by_role("button", name="Import", exact=True).click()
    expect(admin.get_by_text("2 logs imported")).to_be_visible()
    follow(admin, "Screening", "Questions and trial size")
    admin.get_by_label("Logs in a trial").fill("1")
    press(admin, "Save")
    follow(admin, "Logs and keys", "Make a key for screening")
    press(admin, "Start from the reference")
    expect(admin.get_by_text(KEY).first).to_be_attached()
    admin.goto("/projects/ferries/")


def invite_and_interview(admin, page, name):
    follow(admin, "Members", "Invitations")
    admin.get_by_label("Or a label").fill(name)
    press(admin, "Invite")
    page.goto(admin.get_by_role("textbox", name=f"Link for {name}").input_value())
    page.get_by_label("Username").fill(name)
    for label in ("Password", "Password again"):
        page.get_by_label(label, exact=True).fill(PASSWORD)
    press(page, "Create the account and join")
    press(page, "Start the interview")
    expect(page.get_by_role("button", name="Submit answers")).to_be_enabled()
    for box in page.get_by_label("Your answer to question").all():
        box.fill(f"What {name} thinks")
    press(page, "Submit answers")
    expect(page.get_by_text("Your answers are submitted.")).to_be_visible()

    follow(admin, "Screening", f"Review the interview of {name}")
    expect(admin.get_by_text(f"What {name} thinks").first).to_be_visible()
    admin.get_by_role("group", name="Score").get_by_label("4").check()
    press(admin, "Pass")
    expect(admin.get_by_text(f"{name} has passed round one.")).to_be_visible()


def mark_and_submit(page, step, reason):
    work = Workspace(page)
    assert KEY not in page.content()
    work.press(*"j" * step)
    work.mark_by_keys(reason)
    work.press("s")
    press(page, "Submit 1 mark")


def take_trial(page, step):
    page.reload()
    press(page, "Start the trial")
    mark_and_submit(page, step, "A trial reason")
    expect(page.get_by_text("Your trial is with the reviewers.")).to_be_visible()
    assert KEY not in page.content()


def decide(admin, name, row, grade, verdict):
    follow(admin, "Screening", f"Review the trial of {name}")
    expect(admin.get_by_text(KEY)).to_be_visible()
    expect(admin.locator(".tag", has_text=row).first).to_be_visible()
    for each in ("Correctness", "Consistency", "Explanation quality"):
        admin.get_by_role("group", name=each).get_by_label(grade).check()
    admin.get_by_label("Feedback").fill(f"Feedback for {name}")
    press(admin, verdict)
    expect(admin.locator(".flash.success")).to_be_visible()


def test_one_candidate_passes_both_rounds_and_votes_while_another_is_rejected(
    site, page_of, open_page
):
    admin, ida, rex = page_of("root"), open_page(site.url), open_page(site.url)
    set_up(admin)
    invite_and_interview(admin, ida, "ida")
    invite_and_interview(admin, rex, "rex")
    take_trial(ida, 2)
    take_trial(rex, 8)
    decide(admin, "ida", "found", "5", "Pass")
    decide(admin, "rex", "missed", "1", "Reject")

    rex.goto("/projects/ferries/")
    expect(rex.get_by_text("You have not passed this project’s screening.")).to_be_visible()
    expect(rex.get_by_role("button", name="Start labelling")).to_have_count(0)
    follow(rex, "Read the feedback")
    expect(rex.get_by_text("Feedback for rex")).to_be_visible()
    assert "ida" not in rex.locator("main").inner_text().split()
    assert rex.request.get("/api/v1/projects/ferries/logs/real/").status == 404

    ida.goto("/projects/ferries/")
    press(ida, "Start labelling")
    expect(ida.get_by_role("heading", level=1)).to_have_text("real")
    mark_and_submit(ida, 4, "The first counted reason")
    expect(ida.get_by_text("No log needs you right now.").first).to_be_visible()

    follow(admin, "Logs", "Results of real")
    expect(admin.locator("#gold-4")).to_contain_text("1 of 1 vote")
    expect(admin.locator("#gold-4")).to_contain_text("The first counted reason")
    people = site.admin.get("projects/ferries/members/").json()["results"]
    assert [each["screening"] for each in people] == ["pending", "passed", "pending"]
    logs = site.admin.get("projects/ferries/logs/").json()["results"]
    assert {log["id"]: log["annotations"] for log in logs} == {"screening": 0, "real": 1}
    admin.goto("/projects/ferries/audit/?topic=screening")
    for line in ("Completed the screening of ida", "Rejected rex in round two"):
        expect(admin.get_by_text(line)).to_be_visible()
