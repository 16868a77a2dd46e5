"""A small study whose texts are as awkward as real ones get. Its labels are model-labelled."""

from datetime import date

from attribution.about import About, Credits, People, Study
from attribution.consensus import rank_steps
from attribution.datasets import FORMATS
from attribution.formats import list_files, read_label_sheets
from attribution.formats.gold_labels import annotations_of
from attribution.labels import Annotation, GoldLog, Mark, Reading
from attribution.logs import Agent, Step, ToolCall
from attribution.merging.verbatim import keep_verbatim
from tests.attribution.formats.samples import Outcome

AWKWARD = (
    *("=1+1", "'=1+1", "'quoted", "- a list\n- of two", "+1", "@ana", "＝1", "\tx", " lead", "  "),
    *("end \n", "two\r\nlines\rthree", "茶 👩‍💻", "a\u00a0b\u00a0", "a\u2028b\x85c", "e\u0301"),
    *('say "no", twice; ok', '"', "#N/A", '{"reason": "x"}', "\\n", "---", "007", "\ufeffmark"),
)
STEPS = (
    Step(agent="Planner", content="Open the timetable.", recipient="Surfer"),
    Step(agent="Planner", content="June, then.", kind="reasoning"),
    Step(
        agent="Surfer",
        content="",
        kind="tool_call",
        tool_calls=[ToolCall(name="open", arguments={"page": [1, None]}, result="7:40")],
        duration=0.25,
    ),
    Step(agent="Writer", content="FINAL ANSWER: 7:40"),
)
ABOUT = About(
    credits=Credits(
        title="Ferry failures",
        creator="Harbour Lab",
        licence="CC-BY-4.0",
        url="https://example.org/ferry",
    ),
    study=Study(
        annotators_per_log=3,
        min_annotators=2,
        people=People(passed=2, waived=1),
        hours=12.34,
        timed_annotations=5,
    ),
    release="1.0.0",
    published=date(2026, 6, 1),
)


def gold_log(log_id, marks, **fields):
    """`marks` gives each annotator's marks, or just their steps."""
    fields = {"task": "When is the ferry?", "task_id": "t", "steps": STEPS, **fields}
    annotations = [
        Annotation(
            annotator=name,
            marks=[Mark(step=m, reason=f"{name} on {m}") if type(m) is int else m for m in theirs],
        )
        for name, theirs in marks.items()
    ]
    gold = rank_steps([step.agent for step in fields["steps"]], annotations)
    return GoldLog(id=log_id, annotators=list(marks), gold=map(keep_verbatim, gold), **fields)


def awkward_log(number, text):
    texts = dict.fromkeys(("reason", "ideal_action", "category", "quote"), text)
    return gold_log(
        text.strip() or "blank",
        {"A1": [Mark(step=0, decisive=True, **texts)], "A2": [], "A3": []},
        task=text + "?",
        split=f"s{number % 2}",
        steps=[Step(agent="Planner", content=text)],
    )


PLAIN = [
    gold_log(
        "Hand-Crafted/46",
        {
            "A1": [Mark(step=2, reason="Wrong page", category="Tool", decisive=True), 3],
            "A2": [3],
            "A10": [],
        },
        split="Hand-Crafted",
        expected_answer="9:15",
        agents=[Agent(name="Planner", instructions="Plan.")],
        metadata={"level": "2", "nested": {"a": [1, "b"]}},
        readings=[
            Reading(annotator="A1", guidelines_version=2, revised_on_request=True),
            Reading(annotator="A2"),
        ],
    ),
    gold_log("Algorithm-Generated/46", {"A2": [0], "A4": [0, 1]}, split="Algorithm-Generated"),
    gold_log("calm", {"A1": [], "A2": [], "A4": []}),
]
LOGS = PLAIN + [awkward_log(number, text) for number, text in enumerate(AWKWARD)]


def write(name, folder, logs=LOGS, about=ABOUT):
    path = folder / f"out{FORMATS[name].suffix}"
    return path, FORMATS[name].write(iter(logs), about, path)


def import_labels(path, logs=LOGS):
    step_counts = {log.id: len(log.steps) for log in logs}
    return Outcome(read_label_sheets(list(list_files([path])), step_counts))


def imported(outcome):
    entries = [entry for sheet in outcome.values for entry in sheet.entries]
    return sorted((entry.log, entry.annotation.model_dump_json()) for entry in entries)


def annotations(logs=LOGS):
    return sorted((log.id, each.model_dump_json()) for log in logs for each in annotations_of(log))
