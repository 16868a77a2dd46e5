"""How quickly the workspace opens a log, against the same text as a plain static page.

python benchmarks/workspace.py LOG_FILE [--rounds N]

Each load has a new browser profile, so nothing is cached. Both pages are timed from the start of
navigation to the first frame painted after their scripts have run.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path
from statistics import median
from typing import Any

import click
from playwright.sync_api import Browser, Page, sync_playwright

RASHOMON = str(Path(sys.executable).with_name("rashomon"))
PASSWORD = "a benchmark's password"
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
def serving(*command: str) -> Iterator[str]:
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    try:
        assert process.stdout
        address = re.search(r"http://[\d.]+:\d+", process.stdout.readline())
        assert address, f"{command[0]} did not start"
        yield address[0]
    finally:
        process.terminate()
        process.wait()


def rashomon(*arguments: str, stdin: str = "") -> str:
    return subprocess.check_output([RASHOMON, *arguments], input=stdin, text=True)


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


def describe(name: str, loads: list[Load]) -> float:
    times = sorted(each.milliseconds for each in loads)
    size = max(each.transferred for each in loads)
    click.echo(
        f"{name:12} median {median(times):5.0f} ms (from {times[0]:.0f} to {times[-1]:.0f}), "
        f"{size / 1000:.0f} kB"
    )
    return median(times)


@click.command(help=__doc__)
@click.argument("log_file", type=click.Path(exists=True, dir_okay=False))
@click.option("--rounds", default=21, type=click.IntRange(1))
def main(log_file: str, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        for name in [name for name in os.environ if name.startswith("RASHOMON_")]:
            del os.environ[name]
        os.environ["RASHOMON_HOME"] = f"{folder}/home"
        log = json.loads(rashomon("convert", log_file).split("\n")[0])
        Path(folder, "static").mkdir()
        Path(folder, "static", "index.html").write_text(static_page(log), encoding="utf-8")
        rashomon("import", "bench", log_file)
        member = ("--project", "bench", "--skip-screening")
        rashomon("add-user", "reader", "--password-stdin", *member, stdin=PASSWORD)
        files = ("-m", "http.server", "0", "-b", "127.0.0.1", "-d", f"{folder}/static")
        with (
            serving(RASHOMON, "serve", "--port", "0") as address,
            serving(sys.executable, "-u", *files) as static,
            playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
        ):
            url, cookies = claim(browser, address)
            pairs = [
                (load(browser, static, []), load(browser, url, cookies)) for _ in range(rounds)
            ]
            reached, formatted = walk_offline(browser, url, cookies, len(log["steps"]))
            click.echo(f"{len(log['steps'])} steps, Chromium {browser.version}, {rounds} rounds")
    floor = describe("static page", [pair[0] for pair in pairs])
    ratio = describe("workspace", [pair[1] for pair in pairs]) / floor
    click.echo(f"ratio {ratio:.2f} (target {MOST_TIMES})")
    click.echo(f"offline, j reached step {reached}, with {formatted} steps formatted")
    transferred = max(pair[1].transferred for pair in pairs)
    if ratio > MOST_TIMES or transferred > MOST_BYTES or reached != len(log["steps"]) - 1:
        raise click.ClickException("a target was missed")


if __name__ == "__main__":
    main()
