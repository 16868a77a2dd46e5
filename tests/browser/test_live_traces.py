import os
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.test_agreement import check_every_look
from tests.installation import PASSWORD
from tests.tracing import chat_attributes

RUN = f"""
tracer = trace.get_tracer("agents")
tracer.start_span("<b>ferry</b>", attributes={chat_attributes("At 7:40.")!r}).end()
tracer.start_span("silent").end()
"""


def test_the_lines_on_the_page_bring_a_trace_in(installation, open_page):
    installation.add_user("root", "--role", "admin")
    with installation.serving(RASHOMON_TRACE_QUIET_SECONDS="1") as server:
        installation.api(server.url, "root").post("projects/", json={"name": "Study"})
        page = open_page(server.url)
        page.goto("/projects/study/imports/traces/")
        page.get_by_label("Username").fill("root")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_label("Name of a new token").fill("staging")
        page.get_by_role("button", name="Create token").click()
        secret = page.get_by_label("Token for staging").input_value()
        expect(page.locator("#traces")).to_contain_text("Nothing has arrived yet")

        lines = page.locator("#variables").inner_text().splitlines()
        variables = dict(line.removeprefix("export ").split("=", 1) for line in lines)
        program = page.locator("#program").inner_text() + RUN
        subprocess.run([sys.executable, "-c", program], env=os.environ | variables, check=True)
        expect(page.locator("#traces")).to_contain_text("Logged 1")
        expect(page.locator("#traces")).to_contain_text("No log 1")
        check_every_look(page)

        page.reload()
        assert secret not in page.content()
        page.get_by_role("button", name="Revoke staging").click()
        expect(page.locator("main")).to_contain_text("is revoked")
        page.get_by_role("link", name="<b>ferry</b>").click()
        expect(page.locator("#trace")).to_contain_text("from 1 span")
        check_every_look(page)
        page.locator("#trace li a").click()
        expect(page.locator("body")).to_contain_text("At 7:40.")
