from playwright.sync_api import expect

from tests.browser.test_agreement import check_every_look
from tests.diagnoses import reasoned
from tests.study import a_log


def test_from_a_log_to_its_diagnoses_and_their_file(site, page_of, open_page, tmp_path):
    log = a_log("one", 30)
    log["steps"] = [step | {"agent": f"Agent{n}"} for n, step in enumerate(log["steps"])]
    log["steps"][10:15] = [{"agent": "A", "content": "I shall look again.", "kind": "decision"}] * 5
    project = site.project([log])
    (tmp_path / "mine.jsonl").write_text(reasoned().model_dump_json())
    site.installation.run("import-run", project, tmp_path / "mine.jsonl")

    page = page_of("root")
    page.goto(f"/projects/{project}/logs/")
    page.get_by_role("link", name="one", exact=True).click()
    page.get_by_role("link", name="Diagnose this log").click()
    page.get_by_role("button", name="Run the rules").click()
    expect(page.locator(".blame").first).to_contain_text("Repeated decision")
    expect(page.locator("#step-11")).to_contain_text("blamed · rank 1")
    expect(page.locator("#step-11")).to_be_in_viewport()

    page.get_by_role("link", name="Other diagnoses").click()
    page.get_by_role("link", name="mine", exact=True).click()
    lit = "[...CSS.highlights.get('quoted')].map(String)"
    expect(page.locator("#step-2.current")).to_be_in_viewport()
    assert page.evaluate(lit) == ["Turn 2 of one"]
    symptom = page.get_by_role("group", name="Propagation graph").get_by_role("link", name="Step 7")
    symptom.click()
    expect(page.locator("#step-7.current")).to_be_in_viewport()
    expect(symptom).to_be_in_viewport()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as HTML").click()
    download.value.save_as(file := tmp_path / "diagnosis.html")
    check_every_look(page)

    offline = open_page(site.url, offline=True)
    offline.goto(file.as_uri())
    expect(offline.locator(".blame")).to_have_css("border-top-style", "solid")
    offline.locator("svg").get_by_role("link", name="Step 4").click()
    expect(offline.get_by_text("Turn 4 of one")).to_be_in_viewport()
    check_every_look(offline)
