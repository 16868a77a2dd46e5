"""Every relative link and anchor in the manual resolves."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them: no punctuation, and a number after a repeat."""
    seen = Counter()
    parsed = tokens(page)
    for at, token in enumerate(parsed):
        if token.type == "heading_open":
            title = "".join(part.content for part in parsed[at + 1].children)
            slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            yield f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1


def links(page):
    for token in tokens(page):
        for part in token.children or ():
            if address := part.attrGet("href") or part.attrGet("src"):
                yield address


def resolves(page, address):
    url = urlsplit(address)
    if url.scheme:
        return True
    target = page.parent / unquote(url.path) if url.path else page
    return target.exists() and (not url.fragment or unquote(url.fragment) in anchors(target))


def broken(page):
    return [address for address in links(page) if not resolves(page, address)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    assert broken(page) == []


def test_the_readme_lists_every_page():
    listed = {ROOT / address for address in links(PAGES[0])}
    assert set(PAGES[1:]) - listed == set()


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# Who&When's `x`\n\n```sh\n# comment\n```\n\n"
        "[a](#whowhens-x) [b](page.md#comment) ![c](gone.png) [d](https://example.org)\n"
    )
    assert broken(page) == ["page.md#comment", "gone.png"]
