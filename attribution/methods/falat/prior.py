"""What a sound run would need, written before the run can colour it."""

from pydantic import BaseModel

from attribution.methods.falat.desk import PACKAGE, Desk
from attribution.methods.prompts import Prompt


class _Prior(BaseModel):
    needs: str
    warning_signs: str


PROMPT = Prompt.read("prior", _Prior, PACKAGE)


def write_prior(desk: Desk) -> None:
    case = desk.inquiry.case
    # Sorted, since the order in which they first appear tells something of the run.
    agents = sorted({each.name for each in case.agents} | {step.agent for step in case.steps})
    tools = sorted({call.name for step in case.steps for call in step.tool_calls})
    team = {"agents": ", ".join(agents), "tools": ", ".join(tools)}
    prior = desk.ask_before_reading(PROMPT, team)
    needs, signs = prior.needs.strip(), prior.warning_signs.strip()
    desk.background |= {"a sound run needs": needs, "warning signs": signs}
    desk.inquiry.found("prior", (), f"A sound run needs: {needs} Warning signs: {signs}")
