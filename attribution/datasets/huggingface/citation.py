"""How to cite a dataset."""

import re
import unicodedata
from urllib.parse import quote

from attribution.about import About
from attribution.datasets.huggingface.markdown import one_line

# BibTeX counts a brace even after a backslash.
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_"},
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
    }
)


def citation(about: About) -> str:
    """The makers' own, or else a BibTeX entry of whatever is known."""
    credits = about.credits
    if credits.citation.strip():
        return credits.citation.strip()
    # Inner braces keep the capitals of a title, and a team's name in one piece.
    fields = {
        "title": f"{{{_latex(credits.title)}}}",
        "author": f"{{{_latex(credits.creator)}}}" if credits.creator.strip() else "",
        "year": str(about.published.year),
        "version": _latex(about.release or ""),
        "url": quote(credits.url.strip(), safe="%/:?#[]@!$&'()*+,;="),
    }
    lines = [f"  {name} = {{{value}}}" for name, value in fields.items() if value]
    return ",\n".join([f"@misc{{{_key(about)}", *lines]) + "\n}"


def _latex(text: str) -> str:
    return one_line(text).translate(_LATEX)


def _key(about: About) -> str:
    title = unicodedata.normalize("NFKD", about.credits.title).encode("ascii", "ignore").decode()
    words = re.findall(r"[a-z0-9]+", title.lower())[:3] or ["dataset"]
    return "_".join([*words, str(about.published.year)])
