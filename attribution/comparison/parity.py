"""Human parity, as the leaderboard scores it, with the logs behind each measure."""

from collections.abc import Sequence

from attribution.comparison.cases import Case
from attribution.comparison.findings import FEWEST_TO_CLAIM, Bars, Finding
from attribution.counting import counted
from attribution.scoring.measures import AGENT_ACCURACY, NDCG, STEP_ACCURACY, VOTE_NDCG
from attribution.scoring.parity import Panel, Parity

MEASURES = {
    STEP_ACCURACY: "Step accuracy",
    AGENT_ACCURACY: "Agent accuracy",
    NDCG: "nDCG@5",
    VOTE_NDCG: "Vote nDCG@5",
}
_AHEAD, _BEHIND = "run ahead", "run behind"


def parity(cases: Sequence[Case], bars: Bars) -> Finding:
    whole = _parity(cases)
    if not whole.logs:
        return Finding(sentence=f"Undefined: {whole.metrics[NDCG].difference.reason}.")
    for case in cases:
        if (one := _parity([case])).logs:
            for measure, name in MEASURES.items():
                gap = one.metrics[measure]
                part = _AHEAD if gap.wins else _BEHIND if gap.losses else ""
                bars.add(case.log.id, "parity", name, part)
    groups = []
    for measure, name in MEASURES.items():
        gap = whole.metrics[measure]
        numbers = {"run": gap.run, "people": gap.people, "difference": gap.difference}
        groups.append(bars.group("parity", name, numbers, _AHEAD, _BEHIND))
    rest = len(cases) - whole.logs
    pairs = all((case.people.annotators or 0) <= 2 for case in cases)
    return Finding(
        sentence=_sentence(whole),
        logs=whole.logs,
        basis=f"On {counted(whole.logs, 'log')}. Each of {counted(whole.annotations, 'annotation')}"
        " is held out in turn, and that person and the run are scored against the others’ gold."
        + f" Left out: {counted(rest, 'log')} with nobody to hold out."
        * (rest > 0),
        caution="With two annotators, that gold is one person’s view. " * pairs
        + "Both nDCGs reward naming several steps. A gap within noise is no proof of parity.",
        groups=tuple(groups),
    )


def _parity(cases: Sequence[Case]) -> Parity:
    panel = Panel((c.log for c in cases), "exponential")
    return panel.parity({c.log.id: c.ranking for c in cases})


def _sentence(whole: Parity) -> str:
    """It follows the leaderboard's verdicts, so that the two pages never disagree."""
    claims, clear = [], 0
    for verdict, words in (("behind", "behind"), ("ahead", "ahead of")):
        names = [name for key, name in MEASURES.items() if whole.metrics[key].verdict == verdict]
        if len(names) == len(MEASURES):
            return f"It is {words} a held-out annotator on all four measures."
        if names:
            *first, last = (name[0].lower() + name[1:] for name in names)
            listed = f"{', '.join(first)} and {last}" if first else last
            claims.append(f"{words} a held-out annotator on {listed}")
            clear += len(names)
    if not claims and whole.logs < FEWEST_TO_CLAIM:
        return "There are too few logs to say how far it is from an annotator."
    if not claims:
        return "On none of the four measures is its gap from a held-out annotator more than noise."
    rest = "; elsewhere the gap could be noise" * (clear < len(MEASURES))
    return f"It is {', and '.join(claims)}{rest}."
