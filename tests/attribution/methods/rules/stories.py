"""Short logs for the rules."""

from attribution.llm.recording import NoLedger
from attribution.logs import Log, Step
from attribution.methods import Settings, run_sample
from attribution.methods.blinding import blind
from attribution.methods.quoting import quotation
from attribution.methods.rules import Rules


def say(agent, content, to=None, **fields):
    return Step(agent=agent, content=content, recipient=to, **fields)


def call(tool, agent="Worker", **arguments):
    calls = [{"name": tool, "arguments": arguments}]
    return Step(agent=agent, content="", kind="tool_call", tool_calls=calls)


def result(tool, content, status="ok", agent="Worker"):
    calls = [{"name": tool, "status": status}]
    return Step(agent=agent, content=content, kind="tool_result", tool_calls=calls)


def diagnose(*steps, task="Plan the trip.", answer=None, view="full", **options):
    """Every quotation is held to the check that a model's must pass."""
    log = Log(id="trip", task=task, final_answer=answer, steps=steps)
    settings = Settings(view=view, options=options)
    found = run_sample(Rules(), log, None, settings=settings, sample=0, ledger=NoLedger())
    case = blind(log, settings)
    for entry in found.steps:
        assert entry.reason and entry.ideal_action and entry.confidence is None
        assert all(quotation(case, each.step, each.text).found for each in entry.quotations)
    return found


def blamed(rule, *steps, **fields):
    found = [each for each in diagnose(*steps, **fields).steps if f"{rule}:" in each.reason]
    assert all(each.quotations for each in found)
    return [each.step for each in found]
