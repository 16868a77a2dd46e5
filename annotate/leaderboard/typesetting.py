"""A sheet in Markdown and in LaTeX. Whatever a name holds, it stays text."""

import re
from collections.abc import Iterable, Iterator

from annotate.leaderboard.sheets import Sheet

_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~#$]|:(?=\S)(?!\d)|(?<=www)\.", re.IGNORECASE)
_LATEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': "''",
        "’": "'",
        "–": "--",
        "±": r"$\pm$",
    }
)


def markdown(sheet: Sheet) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(_as_markdown, cells))} |"

    lines = [
        _as_markdown(sheet.caption),
        "",
        line(sheet.header),
        "|--:|:--|" + "--:|" * (len(sheet.header) - 2),
        *(line(row) for section in sheet.sections for row in section),
        "",
        *(f"- {_as_markdown(note)}" for note in sheet.notes),
    ]
    return "\n".join(lines) + "\n"


def latex(sheet: Sheet) -> str:
    return "\n".join(_latex_lines(sheet)) + "\n"


def _latex_lines(sheet: Sheet) -> Iterator[str]:
    yield r"% Needs \usepackage{booktabs,graphicx}"
    yield r"\begin{table*}"
    yield r"\centering"
    yield rf"\caption{{{_as_latex(sheet.caption)}}}"
    yield r"\resizebox{\linewidth}{!}{%"
    yield rf"\begin{{tabular}}{{rl{'r' * (len(sheet.header) - 2)}}}"
    yield r"\toprule"
    for number, section in enumerate([[sheet.header], *sheet.sections]):
        if number:
            yield r"\midrule"
        for row in section:
            yield " & ".join(map(_as_latex, row)) + r" \\"
    yield r"\bottomrule"
    yield r"\end{tabular}}"
    yield r"\par\smallskip"
    yield r"\parbox{\linewidth}{\footnotesize"
    yield from map(_as_latex, sheet.notes)
    yield "}"
    yield r"\end{table*}"


def _as_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", _BREAKS.sub(" ", text))


def _as_latex(text: str) -> str:
    # Two hyphens would be set as a dash.
    return "-{}".join(part.translate(_LATEX) for part in re.split("-(?=-)", _BREAKS.sub(" ", text)))
