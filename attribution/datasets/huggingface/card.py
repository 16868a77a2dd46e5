"""The dataset card. It says only what is true of this dataset."""

from collections.abc import Iterator, Sequence

from attribution.about import About, Study
from attribution.agreement import Agreement
from attribution.datasets.huggingface.citation import citation
from attribution.datasets.huggingface.croissant import SUMMARY
from attribution.datasets.huggingface.markdown import fenced, paragraphs, plain, table
from attribution.datasets.huggingface.method import method, texts
from attribution.datasets.huggingface.splits import Split
from attribution.datasets.huggingface.tally import Tally
from attribution.values import Statistic

_FIELDS = (
    ("`id`, `task`, `expected_answer`, `final_answer`", "The log and what the agents were asked"),
    ("`split`, `partition`", "The source's own division, and this dataset's"),
    ("`steps`", "The turns, counted from 0, each with its `agent` and `content`"),
    ("`annotators`, `readings`", "Everyone who read the log, even if they marked nothing"),
    ("`gold`", "The marked steps in ranked order, with `votes`, texts and `perspectives`"),
    ("`marks`", "The same perspectives as one flat list"),
    ("`references`", "Labels that came inside the log. They are not votes"),
    ("`metadata_json`, `arguments_json`", "Free-form JSON, as text"),
)


def card(
    about: About,
    tally: Tally,
    agreement: Agreement,
    splits: Sequence[Split],
    cautions: Sequence[str],
) -> str:
    sections = {
        "Contents": _contents(about, tally, splits),
        "Fields": [table(("Field", "Holds"), _FIELDS), *map(plain, cautions)],
        "Method": method(about.study, tally),
        "Agreement": _agreement(agreement),
        "Texts and review": texts(tally),
        "Categories": _categories(about.study, tally),
        "Left out": _left_out(about.study),
        "Licence": _licence(about),
        "Citation": [fenced(citation(about), "bibtex")],
    }
    blocks = list(_opening(about))
    for title, section in sections.items():
        if body := list(section):
            blocks += [f"## {title}", *body]
    return "\n\n".join(blocks) + "\n"


def _opening(about: About) -> Iterator[str]:
    credits = about.credits
    yield f"# {plain(credits.title)}"
    yield from paragraphs(credits.description) or [SUMMARY]
    facts = {
        "Release": about.release or "none; this is a copy of labels that may still change",
        "Date": about.published.isoformat(),
        "Creator": credits.creator,
        "Home": credits.url,
    }
    yield "\n".join(f"- {name}: {plain(text)}" for name, text in facts.items() if text.strip())


def _contents(about: About, tally: Tally, splits: Sequence[Split]) -> Iterator[str]:
    counts = {
        "Logs": tally.logs,
        "Logs in which nobody marked a step": tally.unmarked_logs,
        "Steps": tally.steps,
        "Annotators": len(tally.people),
        "Annotations (one person's reading of one log)": tally.annotations,
        "Marks": tally.marks,
        "Gold steps (marked by anyone)": tally.reviews.total(),
    }
    yield table(("What", "Count"), counts.items())
    yield table(("Split", "File", "Logs"), ((s.name, f"`{s.path}`", s.logs) for s in splits))
    if asked := about.partitioning:
        yield (
            f"The logs were divided with seed {asked.seed}, aiming at {asked.train}% train, "
            f"{asked.dev}% validation and {asked.test}% test. The logs of one task stay together."
        )
    elif len(splits) == 1:
        yield "The logs are not divided: the one split holds them all."


def _agreement(agreement: Agreement) -> Iterator[str]:
    if not agreement.logs:
        yield "Agreement is undefined, because no log has two annotations."
        return
    yield (
        f"Logs with at least two annotations: {agreement.logs:,}, with {agreement.steps:,} steps. "
        f"Logs with fewer, which do not count here: {sum(agreement.left_out.values()):,}. "
        "The unit is a step, marked or not. Intervals are from a seeded bootstrap over logs."
    )
    rows = [
        ("Krippendorff's alpha", *_estimate(agreement.alpha, ".3f")),
        ("Fleiss' kappa", *_estimate(agreement.fleiss_kappa, ".3f")),
        ("Gwet's AC1", *_estimate(agreement.gwet_ac1, ".3f")),
        ("Raw agreement", *_estimate(agreement.raw_agreement, ".1%")),
        ("Prevalence of marks", *_estimate(agreement.prevalence, ".1%")),
    ]
    for votes, share in agreement.vote_shares.items():
        name = f"Marked steps with {votes} {'vote' if votes == '1' else 'votes'}"
        rows.append((name, *_estimate(share, ".1%")))
    yield table(("Statistic", "Value", "95% interval"), rows)
    yield "Alpha and kappa run low where marks are rare, so read them beside the prevalence."


def _estimate(statistic: Statistic, style: str) -> tuple[str, str]:
    if statistic.value is None:
        return f"undefined ({statistic.reason})", ""
    if statistic.low is None or statistic.high is None:
        return f"{statistic.value:{style}}", "too few logs"
    return f"{statistic.value:{style}}", f"{statistic.low:{style}} to {statistic.high:{style}}"


def _categories(study: Study, tally: Tally) -> Iterator[str]:
    if any(tally.categories):
        used = sorted(tally.categories.items(), key=lambda item: (-item[1], item[0]))
        rows = (
            (plain(name) or "(none)", marks, plain(study.categories.get(name, "")))
            for name, marks in used
        )
        yield table(("Category", "Marks", "Meaning"), rows)


def _left_out(study: Study) -> Iterator[str]:
    yield f"Annotations that a log needed to be included: {study.min_annotators:,}."
    if logs := [(plain(why), count) for why, count in sorted(study.left_out.items()) if count]:
        yield table(("Why the project's other logs are not here", "Logs"), logs)
    else:
        yield "No log of the project was left out."
    if people := sorted(study.left_out_annotators.items()):
        rows = ((plain(name), count) for name, count in people)
        yield table(("Annotator whose labels were left out", "Annotations"), rows)


def _licence(about: About) -> Iterator[str]:
    yield plain(about.credits.licence) or "No licence was given."
