from playwright.sync_api import expect

from tests.browser.test_agreement import check_every_look
from tests.study import a_log, lines


def test_from_a_bar_to_its_logs_and_down_one_of_them(site, page_of, tmp_path):
    logs = [a_log(f"log{n}", 12) for n in range(6)]
    logs[0]["steps"][2]["content"] = "A long line.\n\n" * 60 + "The end."
    logs[0]["steps"][5]["content"] = "A **bold** claim"
    project = site.project(logs, annotators_per_log=2)
    marks = [("x", 2), ("y", 2), ("y", 8)]
    sheet = [f"log{n},{who},{step},{who} doubts it" for n in range(6) for who, step in marks]
    (tmp_path / "labels.csv").write_text("\n".join(["log,annotator,step,reason", *sheet]))
    site.installation.run("import-labels", project, tmp_path / "labels.csv")
    steps = [{"step": 2, "reason": "The model doubts it"}, {"step": 10}]
    tries = [
        {"log": f"log{n}", "sample": s, "steps": steps[n > 1 : s + 1]}
        for n in range(6)
        for s in range(2)
    ]
    (tmp_path / "mine.jsonl").write_text(lines(*tries))
    site.installation.run("import-run", project, tmp_path / "mine.jsonl")

    page = page_of("root")
    page.goto(f"/projects/{project}/runs/")
    page.get_by_role("link", name="mine").first.click()
    page.get_by_role("link", name="Against people", exact=True).click()
    expect(page.locator("#recall")).to_contain_text("It finds 2 of the 12 marked steps")
    check_every_look(page)

    page.locator("#consensus").get_by_role("link", name="found in 2").click()
    expect(page.locator(".tallies tbody tr")).to_have_count(2)
    check_every_look(page)

    page.get_by_role("link", name="log0").click()
    step = page.get_by_role("region", name="Step 2", exact=True)
    expect(step.locator(".is-found").first).to_contain_text("The model doubts it")
    step.get_by_role("button", name="Show all").click()
    expect(step.get_by_role("button", name="Fold")).to_be_visible()
    page.get_by_text("Steps 3 to 7").click()
    page.locator("#step-5").scroll_into_view_if_needed()
    expect(page.locator("#step-5 strong")).to_have_text("bold")
    check_every_look(page)
    page.get_by_role("link", name="model-only: step 10").click()
    expect(page.locator("#step-10")).to_be_in_viewport()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("link", name="2 of 2 in the list")).to_be_visible()
