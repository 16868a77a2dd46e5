"""How quickly the workspace opens a log, against the same text as a plain static page.

Each load has a new browser profile, so nothing is cached. Both pages are timed from the start of
navigation to the first frame painted after their scripts have run.
"""

import json
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.rows import Choices, Row
from benchmarks.served import Mode, installed
from tests.installation import PASSWORD

MOST_TIMES, MOST_BYTES = 1.5, 200_000

# Scripts run before DOMContentLoaded, and a timer set in a frame runs once it is painted.
CLOCK = """addEventListener("DOMContentLoaded", () => requestAnimationFrame(() => setTimeout(() => {
  window.shown = performance.now();
  window.usable = "ready" in document.body.dataset;
})));"""


@dataclass(frozen=True)
class Load:
    milliseconds: float
    transferred: int


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    command = [sys.executable, "-u", "-m", "http.server", "0", "-b", "127.0.0.1", "-d", str(folder)]
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    try:
        assert process.stdout
        address = re.search(r"http://[\d.]+:\d+", process.stdout.readline())
        assert address, "the static server did not start"
        yield address[0]
    finally:
        process.terminate()
        process.wait()


def static_page(log: dict[str, Any]) -> str:
    steps = "".join(
        f"<h2>{number} {escape(step['agent'])}</h2>"
        f"<pre style='white-space: pre-wrap'>{escape(step['content'])}</pre>"
        for number, step in enumerate(log["steps"])
    )
    return f"<!doctype html><meta charset=utf-8><title>Log</title><body data-ready>{steps}"


@contextmanager
def new_page(browser: Browser, cookies: Any) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.add_cookies(cookies)
        context.add_init_script(CLOCK)
        yield context.new_page()


def load(browser: Browser, url: str, cookies: Any) -> Load:
    with new_page(browser, cookies) as page:
        page.wait_for_timeout(1000)  # so that starting the tab is not timed
        page.goto(url, wait_until="networkidle")
        page.wait_for_function("() => window.shown")
        assert page.evaluate("usable"), "the page was painted before it was usable"
        transferred = page.evaluate(
            "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
        )
        return Load(page.evaluate("shown"), transferred)


def walk_offline(browser: Browser, url: str, cookies: Any, steps: int) -> tuple[int, int]:
    """Press j through the log with the network cut. Says where that ended, and what was set."""
    with new_page(browser, cookies) as page:
        page.goto(url, wait_until="networkidle")
        page.context.set_offline(True)
        for _ in range(steps - 1):
            page.keyboard.press("j")
        reached = page.locator(".step.current > header > a").inner_text()
        return int(reached), page.locator(".step.formatted").count()


def claim(browser: Browser, address: str) -> tuple[str, Any]:
    with new_page(browser, []) as page:
        page.goto(f"{address}/projects/bench/")
        page.get_by_label("Username").fill("reader")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name="Start labelling").click()
        page.wait_for_url("**/work/**")
        return page.url.partition("#")[0], page.context.cookies()


def made_up_log(file: Path) -> Path:
    """As long as Who&When's longest: 130 steps, of 1,200 characters on average."""
    draw = random.Random(0)
    words = ["".join(draw.choices("etaoinshrdlu", k=draw.randint(2, 8))) for _ in range(300)]
    texts = [" ".join(draw.choices(words, k=1200 // 6)) for _ in range(130)]
    steps = [{"agent": f"Agent{n % 4}", "content": text} for n, text in enumerate(texts)]
    file.write_text(json.dumps({"id": "long", "task": "Find the ferry.", "steps": steps}))
    return file


def measure(choices: Choices) -> Iterator[Row]:
    rounds, folder = 1 if choices.quick else 21, choices.scratch
    file = choices.data / "Hand-Crafted/46.json" if choices.data else made_up_log(folder / "1.json")
    with installed(folder / "embedded", Mode.EMBEDDED) as installation:
        log = json.loads(installation.run("convert", file).split("\n")[0])
        steps = len(log["steps"])
        (folder / "static").mkdir()
        (folder / "static/index.html").write_text(static_page(log), encoding="utf-8")
        installation.run("import", "bench", file)
        installation.add_user("reader", "--project", "bench", "--skip-screening")
        with (
            installation.serving() as server,
            serving(folder / "static") as static,
            sync_playwright() as playwright,
            playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
        ):
            url, cookies = claim(browser, server.url)
            pairs = [
                (load(browser, static, []), load(browser, url, cookies)) for _ in range(rounds)
            ]
            reached, formatted = walk_offline(browser, url, cookies, steps)
            note = (
                f"Medians of {rounds}, in Chromium {browser.version}. With the network cut, j "
                f"reached the last step, and {formatted} steps were formatted."
            )
    if reached != steps - 1:
        raise RuntimeError(f"With the network cut, j reached only step {reached}.")
    floor, taken = (
        median(each.milliseconds for each in loads) for loads in zip(*pairs, strict=True)
    )
    work = f"Open the {steps}-step log"
    yield Row(work, taken, floor, "ms", MOST_TIMES, note)
    transferred = max(workspace.transferred for _, workspace in pairs)
    yield Row(f"{work}, transferred", transferred / 1000, MOST_BYTES / 1000, "kB", 1)
