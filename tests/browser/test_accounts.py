"""Getting in, on a real server that has a mail server and an OpenID provider."""

import socket

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import LOOKS, check
from tests.installation import PASSWORD, wait_for
from tests.mail_server import MailServer
from tests.oidc_provider import oidc_provider


@pytest.fixture
def campus(browser, installation):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with MailServer() as mail, oidc_provider(f"{url}/accounts/sso/callback/") as provider:
        installation.add_user("root", "--role", "admin")
        variables = provider.settings | {
            "PUBLIC_URL": url,
            "SMTP_URL": f"smtp://127.0.0.1:{mail.port}",
            "MAIL_FROM": "rashomon@example.org",
        }
        variables = {f"RASHOMON_{name}": value for name, value in variables.items()}
        with installation.serving("serve", "--port", str(port), **variables) as server:
            installation.api(url, "root").post("projects/", json={"name": "Study"})
            server.mail, server.provider = mail, provider
            yield server


def press(page, button):
    page.get_by_role("button", name=button).click()


def check_looks(page):
    for scheme, width in (LOOKS[3], LOOKS[0]):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        check(page)


def choose_password(page, password):
    page.get_by_label("Password", exact=True).fill(password)
    page.get_by_label("Password again").fill(password)


def test_people_get_in_by_invitation_reset_link_and_single_sign_on(campus, open_page):
    admin = open_page(campus.url)
    admin.goto("/projects/study/invitations/")
    check_looks(admin)
    admin.get_by_label("Username").fill("root")
    admin.get_by_label("Password").fill(PASSWORD)
    press(admin, "Sign in")
    admin.get_by_label("Email addresses").fill("eve@example.org\nfay@example.org unknown@a.example")
    admin.get_by_role("button", name="Invite").dblclick()
    expect(admin.get_by_role("alert")).to_contain_text("1 email could not be sent")
    check_looks(admin)
    for_eve, for_fay = (letter.link for letter in campus.mail.letters)

    admin.evaluate("delete Navigator.prototype.clipboard")  # as on plain HTTP
    press(admin, "Copy the link for eve")
    expect(admin.get_by_role("button", name="Copied")).to_be_visible()
    admin.get_by_label("Or a label").press("ControlOrMeta+V")
    expect(admin.get_by_label("Or a label")).to_have_value(for_eve)
    assert admin.reload().request.method == "GET"
    expect(admin.get_by_label("Email addresses")).to_have_value("")

    eve = open_page(campus.url)
    eve.goto(for_eve)
    check_looks(eve)
    eve.get_by_label("Username").fill("eve")
    choose_password(eve, PASSWORD)
    press(eve, "Create the account and join")
    eve.wait_for_url("/projects/study/")
    press(eve, "Sign out")
    eve.get_by_role("link", name="Forgotten your password?").click()
    check(eve)
    eve.get_by_label("Username or email address").fill("eve@example.org")
    press(eve, "Send the link")
    expect(eve.get_by_role("status")).to_contain_text("a link is on its way")
    eve.goto(wait_for(lambda: campus.mail.letters[2:])[0].link)
    check(eve)
    choose_password(eve, "a different long one")
    press(eve, "Set the password")
    eve.get_by_role("link", name="Account").click()
    eve.get_by_label("Name of a new token").fill("Laptop")
    press(eve, "Create token")
    expect(eve.get_by_role("textbox", name="Token for Laptop")).to_be_visible()
    check_looks(eve)

    campus.provider.add("f-1", preferred_username="fay")
    fay = open_page(campus.url)
    ours = (campus.url, campus.provider.url)  # the provider's page links to a stylesheet elsewhere
    fay.route(lambda url: not url.startswith(ours), lambda route: route.abort())
    fay.goto(for_fay)
    press(fay, "Join with Campus ID")
    press(fay, "Deny")
    expect(fay.get_by_role("heading")).to_have_text("Single sign-on did not finish")
    check(fay)
    fay.goto(for_fay)
    press(fay, "Join with Campus ID")
    fay.get_by_placeholder("sub").fill("f-1")
    press(fay, "Authorize")
    expect(fay.get_by_label("Username")).to_have_value("fay")
    press(fay, "Create the account and join")
    fay.wait_for_url("/projects/study/")

    admin.reload()
    expect(admin.get_by_text("accepted by")).to_have_count(2)
    admin.goto("/projects/study/members/")
    admin.get_by_role("link", name="eve").click()
    press(admin, "Make a reset link")
    expect(admin.get_by_role("textbox", name="Link for eve")).to_be_visible()
    check_looks(admin)
