"""The stages in their order."""

from attribution.labels import PredictedStep
from attribution.methods.estimates import Estimate
from attribution.methods.falat import challenge, costs, dependencies, digest, prior, trials
from attribution.methods.falat.candidates import Candidate, limited, stand_ins
from attribution.methods.falat.desk import Desk
from attribution.methods.falat.options import FalatOptions
from attribution.methods.falat.pruning import prune
from attribution.methods.falat.tracing import Trace
from attribution.methods.inquiry import Inquiry
from attribution.methods.method import Method

KEPT_ALL = "Pruning would have left no candidate, so all were kept."
UNVERIFIED = "No step passed both the tests and the challenge, so the diagnosis is unverified."


class Falat(Method):
    name = "falat"
    summary = "Digests the log, traces the fault along typed dependencies, and challenges its pick."
    options = FalatOptions
    prompts = (
        prior.PROMPT,
        digest.PROMPT,
        digest.FLAT_PROMPT,
        dependencies.PROMPT,
        dependencies.UNTYPED_PROMPT,
        trials.PROMPT,
        challenge.PROMPT,
    )

    def diagnose(self, inquiry: Inquiry) -> list[PredictedStep]:
        options = FalatOptions.model_validate(inquiry.settings.options)
        desk = Desk(inquiry, self.prompts)
        if options.prior:
            prior.write_prior(desk)
        trace = Trace()
        try:
            _read(desk, trace, options)
            kept = _narrow(desk, trace, options)
            choice = _choose(desk, trace, kept, options)
            _doubt(desk, trace, choice, options)
        finally:
            inquiry.graph = trace.graph() if trace.steps else None
        return trace.ranking(inquiry.case)

    def estimate(self, inquiry: Inquiry) -> Estimate:
        options = FalatOptions.model_validate(inquiry.settings.options)
        return costs.estimate(Desk(inquiry, self.prompts), options)


def _read(desk: Desk, trace: Trace, options: FalatOptions) -> None:
    noted: dict[int, Candidate] = {}
    try:
        for window in digest.read(desk, options):
            noted |= window
    finally:
        trace.candidates = limited(desk.inquiry, noted, options.candidates)
    if not noted:
        trace.candidates = stand_ins(desk.inquiry, options.candidates)


def _narrow(desk: Desk, trace: Trace, options: FalatOptions) -> list[int]:
    for step in trace.candidates:
        trace.edges += dependencies.edges_from(
            desk, step, trace.candidates, trace.candidates, typing=options.typing
        )
    pruning = trace.pruning = prune(trace.candidates, trace.edges)
    for step, why in sorted(pruning.dropped.items()):
        desk.inquiry.found("pruning", (step,), why)
    if pruning.kept_all:
        desk.inquiry.note(KEPT_ALL)
    kept = f"Kept {len(pruning.kept):,} of {len(trace.candidates):,}."
    desk.inquiry.found("pruning", tuple(pruning.kept), KEPT_ALL if pruning.kept_all else kept)
    return pruning.kept


def _choose(desk: Desk, trace: Trace, kept: list[int], options: FalatOptions) -> int:
    best = trials.best(kept, trace.candidates, trace.edges, options.k)
    desk.inquiry.found("shortlist", tuple(best), f"The best {len(best)} of {len(kept):,}.")
    for step in sorted(best):
        trace.tested[step] = trials.put_to_test(desk, step, trace.candidates, trace.edges)
    choice = trials.ranked(trace.tested)[0]
    passed = trace.tested[choice].passed
    why = "The earliest to pass both tests." if passed else "None passed both; this came nearest."
    desk.inquiry.found("choice", (choice,), why)
    return choice


def _doubt(desk: Desk, trace: Trace, choice: int, options: FalatOptions) -> None:
    for step, ruling in challenge.challenge(desk, choice, trace.tested[choice], trace.candidates):
        trace.rulings[step] = ruling
        if ruling.role == "ROOT_CAUSE" and step not in trace.tested:
            trace.tested[step] = trials.put_to_test(desk, step, trace.candidates, trace.edges)
    trace.upheld = challenge.upheld(choice, trace.rulings, trace.tested)
    blamed = trace.blamed = next(iter(trace.upheld), choice)
    if not trace.upheld:
        desk.inquiry.note(UNVERIFIED)
        verdict = UNVERIFIED
    else:
        verdict = "Upheld." if blamed == choice else f"It takes the place of step {choice}."
    desk.inquiry.found("verdict", (blamed,), verdict)
    _join(desk, trace, blamed, options)


def _join(desk: Desk, trace: Trace, blamed: int, options: FalatOptions) -> None:
    """The challenge may have brought in steps of which the graph knows nothing yet."""
    is_new = blamed not in trace.candidates
    later = [step for step in trace.steps if step > blamed]
    unasked = [step for step in later if is_new or step not in trace.candidates]
    if is_new or unasked:
        edges = dependencies.edges_from(
            desk, blamed, unasked, trace.candidates, typing=options.typing
        )
        trace.edges += [edge for edge in edges if is_new or edge.later is not None]
