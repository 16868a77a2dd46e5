import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import LOOKS, check
from tests.study import a_log


@pytest.fixture(scope="module")
def ann(site):
    return site.installation.api(site.url, "ann")


@pytest.mark.parametrize(("scheme", "width"), [LOOKS[0], LOOKS[-1]])
def test_a_reviewer_goes_from_the_dashboard_to_a_return(site, page_of, ann, scheme, width):
    project = site.project([a_log("one"), a_log("two")])
    own = f"annotations/{ann.post(f'projects/{project}/next/').json()['id']}/"

    def submit(reason):
        ann.put(f"{own}marks/2/", json={"reason": reason, "ideal_action": "Check it"})
        ann.post(f"{own}activity/", json={"read": [2]})
        ann.post(f"{own}submit/").raise_for_status()

    submit("Thin")
    page = page_of("root", color_scheme=scheme, viewport={"width": width, "height": 800})
    page.goto(f"/projects/{project}/")
    for link in ("Dashboard", "Annotators", "A02 ann", "Review one by A02"):
        page.get_by_role("link", name=link, exact=True).click()
        check(page)
    comment = page.get_by_label("What should they look at again?")
    comment.fill("Say just why")
    page.reload()
    expect(comment).to_have_value("Say just why")
    page.get_by_role("button", name="Return with this comment").click()
    expect(page.get_by_text("It is returned")).to_be_visible()
    expect(comment).to_be_empty()

    page.goto(f"/projects/{project}/dashboard/returns/")
    check(page)
    submit("Thorough")
    page.get_by_role("link", name="Review one by A02").click()
    expect(page.locator("ins")).to_contain_text("Thorough")
    check(page)
