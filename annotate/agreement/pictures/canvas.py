"""An SVG file that is written from the top down, and needs nothing from outside."""

import re
import textwrap
from xml.etree import ElementTree

from rich.cells import cell_len

INK, MUTED, RULE, WHITE = "#1b212b", "#4f5763", "#d5d9e0", "#ffffff"
MARGIN = 16
LINE = 15

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LETTER_WIDTH = 0.54  # of the font size: a little over the mean in Helvetica


class Canvas:
    def __init__(self, title: str, width: int) -> None:
        self.width = width
        self.y: float = MARGIN
        self._root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self._root.set("font-family", "Helvetica, Arial, 'Liberation Sans', sans-serif")
        self.add("title").text = title
        self.add("rect", width="100%", height="100%", fill=WHITE)

    def add(self, tag: str, **attributes: str | float) -> ElementTree.Element:
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{value:.1f}"
            for name, value in attributes.items()
        }
        return ElementTree.SubElement(self._root, tag, written)

    def text(self, x: float, y: float, text: str, size: int = 12, **style: str) -> None:
        element = self.add("text", x=x, y=y, font_size=size, **{"fill": INK} | style)
        element.text = _NOT_XML.sub("\ufffd", text)

    def paragraph(self, text: str, size: int = 12, **style: str) -> None:
        for line in wrap(text, self.width - 2 * MARGIN, size):
            self.y += size + 4
            self.text(MARGIN, self.y, line, size, **style)

    def finish(self) -> bytes:
        height = round(self.y + MARGIN)
        self._root.attrib.update(
            width=str(self.width), height=str(height), viewBox=f"0 0 {self.width} {height}"
        )
        ElementTree.indent(self._root)
        written: bytes = ElementTree.tostring(self._root, "utf-8", xml_declaration=True)
        return written


def width_of(text: str, size: int = 12) -> float:
    """A guess, since the reader's fonts decide. Capitals and East Asian letters are wider."""
    return (cell_len(text) + 0.4 * sum(map(str.isupper, text))) * size * _LETTER_WIDTH


def wrap(text: str, width: float, size: int = 12) -> list[str]:
    letters = len(text) * width / (width_of(text, size) or 1)
    return textwrap.wrap(text, max(1, int(letters)))
