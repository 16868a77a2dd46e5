import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.test_agreement import check_every_look
from tests.installation import FIXTURES


def test_ranking_comparing_and_downloading(site, page_of, tmp_path):
    project, run = site.project(), site.installation.run
    site.upload(project, "logs.jsonl", (FIXTURES / "logs.jsonl").read_bytes())
    run("import-labels", project, FIXTURES / "labels.csv")
    logs = [json.loads(line)["id"] for line in (FIXTURES / "logs.jsonl").read_text().splitlines()]
    for name, samples in (("once", 1), ("thrice", 3)):
        usage = {"calls": 1, "input_tokens": 900}
        lines = (
            json.dumps({"log": log, "sample": n, "steps": [{"step": samples + n}], "usage": usage})
            for log in logs
            for n in range(samples)
        )
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
        run("import-run", project, tmp_path / f"{name}.jsonl", "--against", "live:2")

    page = page_of("root")
    page.goto(f"/projects/{project}/leaderboard/")
    page.get_by_text("The same as a table").click()
    printed = json.loads(run("leaderboard", project, "--format", "json"))["runs"][0]
    row = page.locator(".standings tr", has_text="once")
    expect(row).to_contain_text(f"{printed['metrics']['ndcg@5']['value']:.3f}")
    expect(page.get_by_role("img", name="Step accuracy against")).to_have_count(2)
    check_every_look(page)

    page.get_by_role("link", name="Cost", exact=True).click()
    expect(page.locator(".standings tbody tr").nth(1)).to_contain_text("2,700")
    page.get_by_label("First run").select_option(label="thrice")
    page.get_by_label("Second run").select_option(label="once")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".answer")).to_contain_text("thrice")
    with page.expect_download() as download:
        page.get_by_role("link", name="Markdown").click()
    assert "| 2 | thrice | 2,700" in Path(download.value.path()).read_text()
    assert "2. thrice" in run("leaderboard", project, "--by", "tokens")
