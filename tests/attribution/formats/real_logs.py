"""Holds a reader to what is known of the real files in its folder."""

import json

from attribution.formats import list_files, read_logs
from tests.attribution.formats.samples import Outcome
from tests.real_data import REAL_DATA


def read_real(name):
    return Outcome(read_logs(list(list_files([REAL_DATA / "logs" / name]))))


def expectations(folder=""):
    expected = json.loads((REAL_DATA / "expected" / "logs.json").read_text())
    return {name: facts for name, facts in expected.items() if name.startswith(folder)}


def texts_of(step):
    yield step.content
    for call in step.tool_calls:
        arguments = call.arguments
        yield from (call.name, call.result or "")
        yield arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def check_real(name, facts):
    outcome = read_real(name)
    assert (outcome.errors, len(outcome.logs)) == ([], facts["logs"]), name
    log = outcome.logs[0]
    assert (facts["task_has"] or "") in log.task, name
    speakers = {step.agent for step in log.steps}
    assert not facts["agents_named"] or speakers & set(facts["agents_named"]), name
    shown = "\n".join(text for step in log.steps for text in texts_of(step))
    assert [text for text in facts["steps_keep"] if text not in shown] == [], name
