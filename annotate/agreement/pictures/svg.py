"""Pictures for a paper. Series differ in fill and not in hue, so greyscale loses nothing."""

from collections.abc import Sequence

from annotate.agreement.pictures.canvas import (
    INK,
    LINE,
    MARGIN,
    MUTED,
    RULE,
    WHITE,
    Canvas,
    width_of,
    wrap,
)
from annotate.agreement.pictures.chart import Chart, Number
from annotate.agreement.pictures.matrix import Cell, Matrix

_WIDTH = 680
_NUMBERS = 170
_MOST_LABEL = 220
_BAR, _BAR_PITCH = 12, 16
_FILLS = ("#7f9bdc", WHITE)
_EDGE = "#2f4a9e"
_CELL_WIDTH, _CELL_HEIGHT = 112, 56
_SHADES = ("#eef2fb", "#cbd7f3", "#9fb5e6", "#4763b5", "#243a80")
_DARK_FROM = 3


def draw_bars(chart: Chart, notes: Sequence[str]) -> bytes:
    canvas = _start(chart, _WIDTH)
    if chart.rows:
        labels = min(_MOST_LABEL, max(width_of(row.label) for row in chart.rows) + 8)
        _plot(canvas, chart, labels)
    return _finish(canvas, chart, notes)


def draw_matrix(matrix: Matrix, notes: Sequence[str]) -> bytes:
    left = MARGIN + 48
    canvas = _start(matrix.chart, max(_WIDTH, left + _CELL_WIDTH * len(matrix.columns) + MARGIN))
    canvas.y += 26
    for column, name in enumerate(matrix.columns):
        canvas.text(left + _CELL_WIDTH * (column + 0.5), canvas.y, name, text_anchor="middle")
    canvas.y += 6
    for name, cells in matrix.lines:
        canvas.text(left - 8, canvas.y + _CELL_HEIGHT / 2 + 4, name, text_anchor="end")
        for column, cell in enumerate(cells):
            if cell:
                _cell(canvas, left + _CELL_WIDTH * column, cell)
        canvas.y += _CELL_HEIGHT
    return _finish(canvas, matrix.chart, ["Darker cells differ more, in steps of 20%.", *notes])


def _start(chart: Chart, width: int) -> Canvas:
    canvas = Canvas(chart.title, width)
    canvas.paragraph(chart.title, 15, font_weight="bold")
    canvas.y += 2
    canvas.paragraph(chart.reading)
    return canvas


def _finish(canvas: Canvas, chart: Chart, notes: Sequence[str]) -> bytes:
    canvas.y += 10
    canvas.paragraph(" ".join([chart.basis, *notes]), 10, fill=MUTED)
    return canvas.finish()


def _plot(canvas: Canvas, chart: Chart, labels: float) -> None:
    left, ticks, series = MARGIN + labels + 10, chart.ticks, chart.series
    scale = (canvas.width - MARGIN - _NUMBERS - left) / ticks[-1]
    canvas.y += 14
    x = left
    for measure, fill in zip(series, _FILLS, strict=False):
        canvas.add("rect", x=x, y=canvas.y, width=_BAR, height=_BAR, fill=fill, stroke=_EDGE)
        canvas.text(x + 18, canvas.y + 10, measure.name, 11)
        x += width_of(measure.name, 11) + 30
    canvas.y += 22

    lines = [wrap(row.label, labels) for row in chart.rows]
    heights = [
        max(len(label) * LINE, len(row.bars) * _BAR_PITCH) + 10
        for row, label in zip(chart.rows, lines, strict=True)
    ]
    bottom = canvas.y + sum(heights)
    for tick in ticks:
        x = left + tick * scale
        canvas.add("line", x1=x, x2=x, y1=canvas.y, y2=bottom, stroke=RULE)
        text = f"{100 * tick:g}%" if series[0].share else f"{tick:g}"
        canvas.text(x, bottom + 13, text, 10, text_anchor="middle", fill=MUTED)
    for row, label, height in zip(chart.rows, lines, heights, strict=True):
        middle = canvas.y + height / 2
        for n, line in enumerate(label):
            y = middle + 4 + LINE * (n - (len(label) - 1) / 2)
            canvas.text(left - 10, y, line, text_anchor="end")
        for n, bar in enumerate(row.bars):
            y = middle + _BAR_PITCH * (n - (len(row.bars) - 1) / 2)
            _bar(canvas, bar, left, y, scale, _FILLS[series.index(bar.measure)])
        canvas.y += height
    canvas.y += 16


def _bar(canvas: Canvas, bar: Number, left: float, y: float, scale: float, fill: str) -> None:
    value, low, high = bar.statistic.value, bar.statistic.low, bar.statistic.high
    if value is None:
        canvas.text(left + 4, y + 4, f"Undefined: {bar.interval}", 10, fill=MUTED)
        return
    size = {"width": value * scale, "height": _BAR}
    canvas.add("rect", x=left, y=y - _BAR / 2, fill=fill, stroke=_EDGE, **size)
    if low is not None and high is not None:
        start, end = left + low * scale, left + high * scale
        path = f"M{start:.1f} {y - 3:.1f}v6m0 -3H{end:.1f}m0 -3v6"
        canvas.add("path", d=path, stroke=INK, fill="none")
    numbers = canvas.width - MARGIN - _NUMBERS
    canvas.text(numbers + 56, y + 4, bar.value, text_anchor="end", font_weight="bold")
    canvas.text(numbers + 64, y + 4, bar.interval, 11, fill=MUTED)


def _cell(canvas: Canvas, x: float, cell: Cell) -> None:
    fill = WHITE if cell.shade is None else _SHADES[cell.shade]
    size = {"width": _CELL_WIDTH - 3, "height": _CELL_HEIGHT - 3}
    canvas.add("rect", x=x + 1.5, y=canvas.y + 1.5, fill=fill, stroke=RULE, **size)
    style = {"text_anchor": "middle", "fill": WHITE if (cell.shade or 0) >= _DARK_FROM else INK}
    middle, number = x + _CELL_WIDTH / 2, cell.row.numbers[0]
    interval = "no marks" if cell.shade is None else number.interval
    canvas.text(middle, canvas.y + 20, number.value, 13, font_weight="bold", **style)
    canvas.text(middle, canvas.y + 34, interval if cell.pair.logs else "", 10, **style)
    canvas.text(middle, canvas.y + 47, cell.row.tally, 10, **style)
