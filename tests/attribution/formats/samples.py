"""Small inputs, and a short way to look at what a reader made of them."""

import io
import json
import tarfile
import zipfile

import openpyxl

from attribution.formats import InputFile, Problem, ReadLog, read_logs


def log_fields(**changes):
    steps = [
        {"agent": "Planner", "content": "Look up the timetable."},
        {"agent": "Surfer", "content": "The café opens at 7:40."},
    ]
    return {"task": "When does the café open?", "steps": steps, **changes}


def benchmark_fields(**changes):
    return {
        "question": "When does the ferry leave?",
        "question_ID": "q-1",
        "ground_truth": "9:15",
        "history": [
            {"role": "human", "content": "When does the ferry leave?"},
            {"role": "Orchestrator (thought)", "content": "I need the timetable."},
            {"role": "Orchestrator (-> Surfer)", "content": "Open the timetable."},
            {"role": "Surfer", "content": "It leaves at 7:40."},
            {"role": "Orchestrator (termination condition)", "content": "FINAL ANSWER: 7:40\nDone"},
        ],
        "mistake_agent": "Surfer",
        "mistake_step": "3",
        "mistake_reason": "It read the winter column.",
        **changes,
    }


def lines(*values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def file(content, name="runs/a.json", named=True):
    data = as_bytes(content)
    return InputFile(name, lambda: io.BytesIO(data), len(data), named)


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content, indent=2)
    return content.encode() if isinstance(content, str) else content


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), as_bytes(content), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


class Outcome:
    def __init__(self, items):
        items = list(items)
        problems = [item for item in items if isinstance(item, Problem)]
        self.values = [item for item in items if not isinstance(item, Problem)]
        self.logs = [item.log for item in items if isinstance(item, ReadLog)]
        self.ids = [log.id for log in self.logs]
        self.errors = [str(problem) for problem in problems if problem.severity == "error"]
        self.warnings = [str(problem) for problem in problems if problem.severity == "warning"]


def read(content, name="runs/a.json", named=True, **options):
    return Outcome(read_logs([file(content, name, named)], **options))
