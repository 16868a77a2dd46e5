import threading

from playwright.sync_api import expect

from tests.browser.test_agreement import check_every_look
from tests.installation import FIXTURES, PASSWORD
from tests.scripted_model import Say, ScriptedModel, blaming


def test_estimating_starting_cancelling_resuming_and_retrying(installation, open_page):
    installation.run("import", "study", FIXTURES / "logs.jsonl")
    installation.add_user("rae", "--project", "study", "--role", "researcher")
    go_on = threading.Event()
    with ScriptedModel() as model:
        model.queue(Say("I would rather not.", stop="refusal"), blaming(1))
        model.default = lambda request: go_on.wait(120) and blaming(1)(request)
        models = f"openai:small url={model.url} context=64000 anthropic:large url={model.url}"
        with installation.serving(RASHOMON_MODELS=models) as server:
            page = open_page(server.url)
            page.goto("/projects/study/new-run/")
            page.get_by_label("Username").fill("rae")
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_role("button", name="Sign in").click()
            page.get_by_label("Name").fill("First try")
            page.get_by_label("openai:small").check()
            page.get_by_label("Temperature").fill("0")
            page.get_by_role("button", name="Estimate").click()
            expect(page.locator("#estimate")).to_contain_text("in 24 calls")
            expect(page.locator("#estimate")).to_contain_text("At temperature 0")
            check_every_look(page)
            assert model.requests == []

            page.get_by_role("button", name="Start the run").click()
            progress = page.get_by_role("region", name="Progress")
            expect(progress).to_contain_text("2 of 24 samples done, of which 1 failed")
            check_every_look(page)
            page.get_by_role("button", name="Cancel the run").click()
            expect(progress).to_contain_text("rae cancelled it.")
            check_every_look(page)
            go_on.set()
            page.get_by_role("button", name="Resume the run").click()
            expect(page.get_by_role("heading", name="Try again")).to_be_visible()

            page.get_by_role("region", name="failed sample").get_by_role("link").click()
            expect(page.locator(".reply")).to_contain_text("I would rather not.")
            check_every_look(page)
            page.get_by_role("link", name="Back to the calls").click()
            page.get_by_role("button", name="Retry 1 failed sample").click()
            expect(page.get_by_role("heading", name="Finished")).to_be_visible()
    assert len(model.requests) == 25
