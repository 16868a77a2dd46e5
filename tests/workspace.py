"""The workspace, as a browser test drives it."""

import re

from playwright.sync_api import expect


def a_log(id, *contents, **fields):
    contents = contents or [f"Turn {number} of {id}" for number in range(9)]
    steps = [{"agent": f"Agent{n % 2}", "content": text} for n, text in enumerate(contents)]
    return {"id": id, "task": f"The task of {id}", "steps": steps, **fields}


class Workspace:
    def __init__(self, page, project=None):
        self.page = page
        if project:
            page.goto(f"/projects/{project}/")
            page.get_by_role("button", name=re.compile("labelling")).click()
        page.wait_for_selector("body[data-ready]")
        self.reason = page.get_by_label("Why is it wrong?")
        self.ideal_action = page.get_by_label("What should it have done?")
        self.state = page.locator("#save-state")
        self.api = f"/api/v1/annotations/{re.search(r'/work/([0-9]+)/', page.url)[1]}/"

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def step(self, number):
        return self.page.locator(f"#step-{number}")

    def expect_at(self, number):
        expect(self.page.locator(".step.current")).to_have_id(f"step-{number}")

    def mark_by_keys(self, reason, ideal_action="Do better"):
        self.press("f")
        self.type(reason)
        self.press("Tab")
        self.type(ideal_action)
        self.press("Escape")

    def another_tab(self):
        page = self.page.context.new_page()
        page.goto(self.page.url)
        return Workspace(page)

    def stored(self, rest=""):
        return self.page.request.get(self.api + rest).json()

    def saved_marks(self):
        expect(self.state).to_have_text("Saved")
        return self.stored()["marks"]
