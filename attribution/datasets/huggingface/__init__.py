"""A folder for Hugging Face's `datasets`, with a card and Croissant metadata."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from attribution.about import About, Credits
from attribution.agreement import LogVotes, measure_votes
from attribution.checksums import CHECKSUMS, checksum_lines
from attribution.datasets.dataset_format import DatasetFormat, Written
from attribution.datasets.huggingface.card import card
from attribution.datasets.huggingface.croissant import croissant
from attribution.datasets.huggingface.front_matter import front_matter
from attribution.datasets.huggingface.splits import SplitWriter
from attribution.datasets.huggingface.tally import Tally
from attribution.datasets.turns import write_json
from attribution.labels import GoldLog


def _write(logs: Iterable[GoldLog], about: About, folder: Path) -> Written:
    (folder / "data").mkdir(parents=True, exist_ok=True)
    tally, writer = Tally(), SplitWriter(folder)

    def votes() -> Iterator[LogVotes]:
        for log in logs:
            writer.add(log)
            tally.add(log)
            yield _votes(log)

    with closing(writer):
        agreement = measure_votes(votes())
    splits, cautions = writer.splits(), writer.cautions()
    head = front_matter(about.credits, splits)
    body = card(about, tally, agreement, splits, cautions)
    (folder / "README.md").write_bytes(f"{head}\n{body}".encode())
    write_json(folder / "croissant.json", croissant(about, splits))
    # The card is left out, since people add to it before they publish.
    (folder / CHECKSUMS).write_bytes(checksum_lines({each.path: each.sha256 for each in splits}))
    return Written(logs=tally.logs, warnings=(*_missing(about.credits), *cautions))


def _votes(log: GoldLog) -> LogVotes:
    marked = {
        name: frozenset(
            entry.step
            for entry in log.gold
            if any(view.annotator == name for view in entry.perspectives)
        )
        for name in log.annotators
    }
    return LogVotes(len(log.steps), marked)


def _missing(credits: Credits) -> list[str]:
    wanted = {"licence": credits.licence, "creator": credits.creator, "URL": credits.url}
    return [
        f"The dataset has no {name}, so its card and Croissant metadata name none."
        for name, text in wanted.items()
        if not text.strip()
    ]


FORMAT = DatasetFormat(
    name="huggingface",
    label="Hugging Face",
    description="A folder that datasets.load_dataset opens, with a card and Croissant metadata.",
    suffix="",
    media_type="application/zip",
    write=_write,
)
