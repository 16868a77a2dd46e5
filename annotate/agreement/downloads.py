"""A picture as a file. None names a log or a step, so none is audited."""

from collections.abc import Iterator

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from annotate.agreement import display, queries
from annotate.agreement.pictures import catalogue, svg
from annotate.agreement.pictures.chart import Chart
from annotate.agreement.pictures.matrix import matrix
from annotate.agreement.queries import DatedAgreement
from annotate.agreement.withholding import Withheld
from annotate.projects.models import Member
from annotate.refusals import NotFound
from attribution.agreement import Filters
from attribution.counting import counted
from attribution.formats.spreadsheet import Cell, csv_lines

TYPES = {"svg": "image/svg+xml", "csv": "text/csv; charset=utf-8"}
_COLUMNS = ("value", "low", "high", "undefined_because", *Filters.model_fields, "basis")


def download(member: Member, filters: Filters, picture: str, kind: str) -> HttpResponse:
    table = (picture, kind) == ("statistics", "csv")
    if not table and (picture not in catalogue.NAMES or kind not in TYPES):
        raise NotFound(f"The pictures are {', '.join(catalogue.NAMES)}, each as .svg or .csv.")
    report = queries.agreement_of(member, filters)
    report.require_counted()
    if report.withheld and picture in catalogue.OF_MARKS:
        raise Withheld
    content = _table(report) if table else _picture(report, picture, kind)
    name = content_disposition_header(True, f"{member.project.slug}-{picture}.{kind}")
    return HttpResponse(content, TYPES[kind], headers={"Content-Disposition": name})


def _table(report: DatedAgreement) -> bytes:
    source = [*report.filters.model_dump().values(), " ".join(_notes(report))]
    rows = (
        [term.name, found.value, found.low, found.high, found.reason, *source]
        for term, found in display.statistics(report)
    )
    return b"".join(csv_lines(["measure", *_COLUMNS], rows))


def _picture(report: DatedAgreement, picture: str, kind: str) -> bytes:
    pairs = matrix(report)
    chart = next(chart for chart in (pairs.chart, *report.charts()) if chart.name == picture)
    if kind == "csv":
        header = [chart.heading.lower(), "measure", *_COLUMNS]
        return b"".join(csv_lines(header, _rows(chart, report)))
    if chart is pairs.chart:
        return svg.draw_matrix(pairs, _notes(report))
    return svg.draw_bars(chart, _notes(report))


def _rows(chart: Chart, report: DatedAgreement) -> Iterator[list[Cell]]:
    """One number a line. Each line says where it came from, so that files can be joined."""
    source = [*report.filters.model_dump().values(), " ".join([chart.basis, *_notes(report)])]
    if not chart.rows:
        yield [None, None, None, None, None, chart.basis, *source]
    for row in (*chart.rows, *chart.folded):
        for noun, count in row.counts.items():
            yield [row.label, f"{noun.title()}s", count, None, None, None, *source]
        for number in row.numbers:
            found = number.statistic
            numbers = [found.value, found.low, found.high, found.reason]
            yield [row.label, number.measure.name, *numbers, *source]


def _notes(report: DatedAgreement) -> list[str]:
    when = f", as of {report.as_of:%Y-%m-%d %H:%M} UTC" if report.as_of else ""
    people = report.left_out_annotators
    return [
        f"Filters: {report.filters.describe()}.",
        f"Counted: {counted(report.steps, 'step')} of {counted(report.logs, 'log')}{when}.",
        *(f"Left out: {counted(n, 'log')} ({why})." for why, n in report.left_out.items()),
        *(f"Left out: {counted(n, 'annotation')} (of {who})." for who, n in people.items()),
        *(["Newer submissions are not counted yet."] if report.stale else []),
        "Intervals are 95%, from a bootstrap over logs.",
    ]
