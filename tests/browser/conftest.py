import itertools
import json
import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.installation import PASSWORD, Installation, wait_for

expect.set_options(timeout=20_000)
# The shell is the same engine with no window around it, and opens a profile far sooner.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser"]


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        found = next(filter(None, map(shutil.which, BROWSERS)), None)
        try:
            browser = playwright.chromium.launch(executable_path=found)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("no Chromium: install it, or run `.venv/bin/playwright install chromium`")
        with browser:
            yield browser


@pytest.fixture
def open_page(browser):
    """Opens a page in a profile of its own. A script error or a blocked resource fails the test."""
    faults = []
    with ExitStack() as contexts:

        def open_page(url, **options):
            options.setdefault("viewport", {"width": 1440, "height": 900})
            context = contexts.enter_context(browser.new_context(base_url=url, **options))
            context.set_default_timeout(20_000)
            context.on("weberror", lambda error: faults.append(error.error))
            context.on(
                "console",
                lambda line: "Content Security Policy" in line.text and faults.append(line.text),
            )
            return context.new_page()

        yield open_page
    assert faults == []


class Site:
    """One running installation for many tests, each of which makes its own project."""

    def __init__(self, installation, url):
        self.installation, self.url = installation, url
        self.admin = installation.api(url, "root")
        self.sessions = {}
        self._numbers = itertools.count(1)

    def project(self, logs=(), people=("ann",), **settings):
        name = f"study-{next(self._numbers)}"
        self.admin.post("projects/", json={"name": name, **settings}).raise_for_status()
        for person in people:
            member = {"name": person, "screened": True}
            self.admin.post(f"projects/{name}/members/", json=member).raise_for_status()
        if logs:
            self.upload(name, "logs.jsonl", "\n".join(map(json.dumps, logs)).encode())
        return name

    def upload(self, project, path, data, kind="logs"):
        imports = f"projects/{project}/imports/"
        fields = {"paths": path, "kind": kind}
        batch = self.admin.post(imports, files={"files": ("upload", data)}, data=fields).json()
        report = wait_for(lambda: self.admin.get(f"{imports}{batch['id']}/").json()["report"])
        assert report["errors"] == 0, report


@pytest.fixture(scope="session")
def site(browser, tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("site")) as installation:
        installation.add_user("root", "--role", "admin")
        for name in ("ann", "bob", "cy", "rae"):
            installation.add_user(name)
        with installation.serving() as server:
            yield Site(installation, server.url)


@pytest.fixture
def page_of(site, open_page):
    def page_of(name, **options):
        page = open_page(site.url, storage_state=site.sessions.get(name), **options)
        if name not in site.sessions:
            page.goto("/accounts/login/")
            page.get_by_label("Username").fill(name)
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_role("button", name="Sign in").click()
            page.wait_for_url("/")
            site.sessions[name] = page.context.storage_state()
        return page

    return page_of
