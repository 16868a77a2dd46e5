"""Which agents a run blames more than people do."""

from collections import Counter
from collections.abc import Sequence

from attribution.comparison.cases import Case
from attribution.comparison.findings import (
    FEWEST_TO_CLAIM,
    OTHERS,
    Bars,
    Finding,
    Group,
    direction,
    percent,
)
from attribution.counting import counted
from attribution.intervals import Floats, Label, SparseBootstrap, ratio
from attribution.scoring.keys import plain_agent

_MOST_AGENTS = 8
_BLAME = 720_720_000  # one log's, in whole parts that most numbers of targets divide
_MORE, _LESS = "run blames more", "people blame more"


def spellings(cases: Sequence[Case]) -> dict[str, str]:
    """For each agent's plain form, the shortest way in which a log, or else a label, writes it."""
    spoken = {step.agent for case in cases for step in case.log.steps}
    named = {step.agent for case in cases for step in case.people.steps}
    named |= {e.agent for case in cases for s in case.samples for e in s.steps if e.agent}
    ordered = sorted(spoken | named, key=lambda name: (len(name), name not in spoken, name))
    return {plain_agent(name): name.strip() for name in reversed(ordered)}


def blamed_by_people(case: Case) -> list[str]:
    return [plain_agent(step.agent) for step in case.people.steps if step.target]


def agents(cases: Sequence[Case], bars: Bars) -> Finding:
    blaming = [(case, case.blamed) for case in cases if case.blamed]
    if not blaming:
        return Finding(sentence="Undefined: the run blames no agent.")
    often = Counter(a for case, own in blaming for a in {*own, *blamed_by_people(case)})
    listed = sorted(often, key=lambda agent: (-often[agent], agent))[:_MOST_AGENTS]
    written = spellings(cases)
    names = {agent: written[agent] for agent in listed}
    rows = []
    present: Counter[str] = Counter()
    for case, own in blaming:
        sides = {"run": own, "people": blamed_by_people(case), "steps": case.key.speakers}
        row: Counter[Label] = Counter({("logs",): _BLAME})
        for side, given in sides.items():
            for name, times in Counter(names.get(agent, OTHERS) for agent in given).items():
                row[side, name] = round(_BLAME * times / len(given))
        for name in {label[1] for label in row if label != ("logs",)}:
            present[name] += 1
            run, people = row["run", name], row["people", name]
            if run or people:
                part = _MORE if run > people else _LESS if run < people else ""
                bars.add(case.log.id, "agent", name, part)
        rows.append(row)
    counts = SparseBootstrap(rows)

    def share(side: str, name: str) -> Floats:
        return ratio(counts.sums((side, name)), counts.sums(("logs",)))

    def group(name: str) -> Group:
        shares = {side: share(side, name) for side in ("run", "people", "steps")}
        shares["difference"] = shares["run"] - shares["people"]
        numbers = {key: counts.estimate(each, undefined="") for key, each in shares.items()}
        return bars.group("agent", name, numbers, _MORE, _LESS, rests_on=present[name])

    groups = sorted(map(group, names.values()), key=lambda g: -(g.numbers["difference"].value or 0))
    rest = len(cases) - len(blaming)
    return Finding(
        sentence=_sentence(groups),
        logs=len(blaming),
        basis=f"On {counted(len(blaming), 'log')}. Each has one unit of blame: the run’s is shared "
        "among the agents of its top steps, and the people’s among those of their targets."
        + f" Left out: {counted(rest, 'log')} on which it blames nobody."
        * (rest > 0),
        caution="An agent that speaks more is easier to blame. The intervals do not allow for "
        f"comparing several agents, so the sentence names only those blamed in {FEWEST_TO_CLAIM} "
        "logs or more. Read the logs to tell who caused an error from who only showed it.",
        groups=(*groups, *([group(OTHERS)] if len(often) > len(listed) else [])),
    )


def _sentence(groups: Sequence[Group]) -> str:
    large = [group for group in groups if group.logs >= FEWEST_TO_CLAIM]
    if not large:
        return f"No agent is blamed in {FEWEST_TO_CLAIM} logs, which is too few to compare."

    def clearest(side: int) -> list[Group]:
        return [
            group
            for group in large[::side]
            if direction(group.numbers["difference"], sum(p.logs for p in group.parts)) == side
        ][:1]

    claims = [
        f"{verb} {group.name} ({percent(group.numbers['run'])} of its blame, "
        f"{percent(group.numbers['people'])} of the people’s)"
        for verb, side in (("over-blames", 1), ("under-blames", -1))
        for group in clearest(side)
    ]
    if not claims:
        return "These logs do not show that it blames any agent more or less than people do."
    return f"It {' and '.join(claims)}."
