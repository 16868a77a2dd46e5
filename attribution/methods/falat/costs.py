"""What a sample will take. Which steps get noted is unknown, so only the worst case is sure."""

from heapq import nlargest
from math import ceil

from attribution.methods.estimates import Estimate
from attribution.methods.falat import challenge, dependencies, digest, trials
from attribution.methods.falat.candidates import spaced
from attribution.methods.falat.desk import Desk
from attribution.methods.falat.options import FalatOptions

_REPLY_TOKENS = 160
_FINDINGS_TOKENS = 400
_NOTED = 0.3
"""A guess at the share of steps that get a note."""
_LINKED = dependencies.REACH + 2
"""With the step itself and the last."""


def estimate(desk: Desk, options: FalatOptions) -> Estimate:
    transcript, steps = desk.transcript, desk.inquiry.steps
    sure = [transcript.briefing_tokens()] if options.prior else []
    sure += map(transcript.tokens, digest.windows(desk, options))
    rivals = min(2 * challenge.WITHIN + 1, len(steps))

    def shown(candidates: int) -> list[int]:
        """The most steps in each call after the digest."""
        tests = min(options.k, candidates)
        return [*[_LINKED] * candidates, *[trials.MOST_SHOWN] * tests, *[rivals] * rivals]

    noted = min(ceil(len(steps) * _NOTED), options.candidates)
    likely = sure + [transcript.tokens(spaced(steps, count)) for count in shown(noted)]
    unused = max(desk.reserved - _FINDINGS_TOKENS, 0)

    # Every rival may need testing, and the graph may need joining up.
    extra = [*[trials.MOST_SHOWN] * (rivals - 1), _LINKED]
    most = shown(min(len(steps), options.candidates)) + (extra if rivals > 1 else [])
    longest = nlargest(max(most), steps, key=lambda step: transcript.tokens([step]))
    worst = sure + [transcript.tokens(longest[:count]) for count in most]
    return Estimate.of([tokens - unused for tokens in likely], _REPLY_TOKENS).at_most(
        Estimate.of(worst, _REPLY_TOKENS)
    )
