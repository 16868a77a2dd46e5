"""What every page that shows a log is given: the workspace, the plain view and the results."""

from typing import Any

import orjson

from annotate.logs import markup, reading, step_html
from annotate.logs.models import Log
from annotate.projects.models import Project
from annotate.projects.queries import offered_categories
from attribution import logs as values


def reader_context(
    project: Project, row: Log, log: values.Log, position: int = 0
) -> dict[str, Any]:
    shown = reading.shown_steps(log, position)
    colours = reading.agent_colours(step.agent for step in log.steps)
    instructions = {agent.name: agent.instructions for agent in log.agents}
    return {
        "row": row,
        "log": log,
        "outline": step_html.outline(shown),
        "steps": step_html.steps(shown),
        "guidelines": markup.guidelines(project.guidelines),
        "categories": offered_categories(project),
        "agents": [
            (name, colours.get(name), markup.agent_text(instructions.get(name, "")))
            for name in colours | instructions
        ],
        "metadata": [
            (name, value if isinstance(value, str) else orjson.dumps(value).decode())
            for name, value in log.metadata.items()
        ],
    }
