import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.test_agreement import check_every_look
from tests.installation import PASSWORD
from tests.judging import scoring
from tests.scripted_model import ScriptedModel
from tests.study import a_log, lines


def a_study(installation):
    """Five logs with a reference, and a run whose two samples disagree on each."""
    folder, names = installation.folder, [f"log{n}" for n in range(5)]
    references = [{"step": 2, "reason": "It misread the date."}]
    (folder / "logs.jsonl").write_text(lines(*(a_log(n, references=references) for n in names)))
    tries = [
        {"log": name, "steps": [{"step": step, "reason": "<b>Wrong</b> date."} for step in steps]}
        for name in names
        for steps in ([2], [2, 3])
    ]
    (folder / "run.jsonl").write_text(lines(*tries))
    installation.run("import", "study", "logs.jsonl")
    installation.run("import-run", "study", "run.jsonl", "--against", "references")
    installation.add_user("root", "--project", "study", "--role", "admin", "--skip-screening")


def test_judging_a_run_and_using_its_labels(installation, open_page):
    a_study(installation)
    with (
        ScriptedModel() as model,
        installation.serving(RASHOMON_MODELS=f"openai:scripted url={model.url}") as server,
    ):
        model.default = scoring(7)
        page = open_page(server.url)
        page.goto("/projects/study/runs/1/judge/")
        page.get_by_label("Username").fill("root")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name="Estimate").click()
        expect(page.locator("#estimate")).to_contain_text("5 of 5 steps")
        assert model.requests == []
        check_every_look(page)
        page.get_by_role("button", name="Start judging").click()
        expect(page.locator("#opinion")).to_contain_text("7.00 of 10")
        expect(page.get_by_role("button", name="Estimate")).to_be_visible()
        expect(page.get_by_role("button", name="Cancel")).to_be_hidden()
        check_every_look(page)

        page.get_by_role("link", name="Model labels").click()
        page.get_by_label("How many logs").fill("2")
        page.get_by_role("button", name="Send to the front").click()
        expect(page.locator("main")).to_contain_text("2 logs picked")
        page.get_by_role("button", name="Download JSON Lines").wait_for()
        check_every_look(page)
        page.get_by_role("button", name="Download JSON Lines").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download anyway").click()
        written = Path(download.value.path()).read_text().splitlines()
        assert [json.loads(line)["kind"] for line in written] == ["model-labelled"] * 5

        page.goto("/projects/study/runs/1/judge/verdicts/")
        expect(page.locator(".verdict").first).to_contain_text("<b>Wrong</b> date.")
        check_every_look(page)
