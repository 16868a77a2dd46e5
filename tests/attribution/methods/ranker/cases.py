"""Synthetic logs in which the step that assumes something is the one at fault."""

from functools import cache
from random import Random

from attribution.llm.recording import NoLedger
from attribution.logs import Log, Reference, Step
from attribution.methods import Settings, run_sample
from attribution.methods.ranker import Ranker
from attribution.methods.ranker.training import fit

QUICK = {"trees": 4}
_WORDS = ["ferry", "pier", "tide", "fare", "cabin", "deck", "ticket", "winter", "island", "crew"]


def voyage(number, **fields):
    random = Random(number)
    size = random.randint(5, 9)
    fault = random.randrange(size)
    steps = [
        Step(
            agent=("Planner", "Clerk", "Checker")[step % 3],
            content=" ".join(random.choices(_WORDS, k=random.randint(9, 20)))
            + (" I assume a placeholder." if step == fault else " Over to Clerk now."),
        )
        for step in range(size)
    ]
    own = {"id": f"voyage-{number}", "task": f"Book trip {number}.", "task_id": f"t{number}"}
    return Log(steps=steps, **{**own, "references": [Reference(step=fault)], **fields})


def voyages(count=30):
    return [voyage(number) for number in range(count)]


@cache
def weights():
    return fit(voyages(), QUICK)


def predict(log, trained=None, **settings):
    ranker, chosen = Ranker(trained or weights()), Settings(**settings)
    return run_sample(ranker, log, None, settings=chosen, sample=0, ledger=NoLedger())
