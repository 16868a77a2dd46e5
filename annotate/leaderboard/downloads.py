"""A board as a file. None names a log, so none is audited."""

from collections.abc import Callable
from typing import NamedTuple

from django.http import HttpResponse, QueryDict
from django.utils.http import content_disposition_header

from annotate.leaderboard import columns, queries, sheets, typesetting
from annotate.leaderboard.choices import choose
from annotate.leaderboard.standings import Row, Standings
from annotate.projects.models import Member
from annotate.refusals import NotFound
from attribution.formats.spreadsheet import Cell, csv_lines
from attribution.scoring.measures import METRICS


class Format(NamedTuple):
    suffix: str
    content_type: str
    write: Callable[[Standings], bytes]


def download(member: Member, query: QueryDict, suffix: str) -> HttpResponse:
    format = next((each for each in FORMATS.values() if each.suffix == suffix), None)
    if format is None:
        raise NotFound("A leaderboard downloads as .csv, .md or .tex.")
    term = columns.term_named(query.get("by"))
    choice = choose(member.project, query.get("against"), query.get("split"))
    content = format.write(Standings(queries.fresh_for(member, choice), term))
    name = content_disposition_header(True, f"{member.project.slug}-leaderboard.{suffix}")
    kind = f"{format.content_type}; charset=utf-8"
    return HttpResponse(content, kind, headers={"Content-Disposition": name})


def _csv(standings: Standings) -> bytes:
    """Every measure, unrounded. Each line says where it came from, so files can be joined."""
    board = standings.board
    source: dict[str, Cell] = {
        "ranked_by": standings.term.key,
        "against": board.against,
        "basis": board.basis,
        "split": board.split,
        "as_of": board.as_of.isoformat(timespec="seconds"),
        "notes": " ".join(sheets.notes(standings)),
    }
    lines = [_fields(row) | source for row in standings.rows]
    if not lines:
        return b"".join(csv_lines(["logs", *source], [[0, *source.values()]]))
    return b"".join(csv_lines(list(lines[0]), (list(line.values()) for line in lines)))


def _fields(row: Row) -> dict[str, Cell]:
    fields: dict[str, Cell] = {
        "rank": row.rank,
        "name": row.name,
        "kind": row.kind,
        "marks": "; ".join(row.marks),
        "method": row.run.method if row.run else None,
        "model": row.run.model if row.run else None,
        "options": "; ".join(row.run.options) if row.run else None,
        "logs": row.score.logs,
        "predicted": row.score.predicted,
    }
    undefined: dict[str, list[str]] = {}
    for key, term in columns.TERMS.items():
        cell = columns.cell(row.score, term)
        found = cell.statistic
        fields |= {key: found.value, f"{key}_low": found.low, f"{key}_high": found.high}
        if key not in METRICS:
            fields[f"{key}_logs"] = cell.logs
        if found.reason:
            undefined.setdefault(found.reason, []).append(key)
    return fields | {
        "judge": f"A model's opinion, {row.judged}" if row.judged else None,
        "coverage": "; ".join(row.shortfalls),
        "undefined_because": "; ".join(f"{', '.join(k)}: {why}" for why, k in undefined.items()),
    }


FORMATS = {
    "csv": Format("csv", "text/csv", _csv),
    "markdown": Format(
        "md", "text/markdown", lambda each: typesetting.markdown(sheets.sheet(each)).encode()
    ),
    "latex": Format(
        "tex", "application/x-tex", lambda each: typesetting.latex(sheets.sheet(each)).encode()
    ),
}
