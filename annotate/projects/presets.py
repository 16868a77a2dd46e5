"""Published sets of failure categories. The descriptions are ours."""

from typing import NamedTuple


class CategoryText(NamedTuple):
    name: str
    description: str = ""


class Preset(NamedTuple):
    label: str
    categories: dict[str, str]

    def texts(self) -> list[CategoryText]:
        return [CategoryText(*item) for item in self.categories.items()]


DEFAULT_PRESET = "mp-bench"

PRESETS = {
    "mp-bench": Preset(
        "MP-Bench's nine categories",
        {
            "Planning Error": "The plan, or the choice of what to do next, cannot reach the goal",
            "Verification Error": "A result was accepted without the check that it needed",
            "Reasoning Error": "The conclusion does not follow from what was known",
            "Contextual Understanding Error": "The task or an earlier message was misread",
            "Tool/Agent Invocation Error": "The wrong tool or agent was called, or none was",
            "Tool Usage Error": "The right tool was used in the wrong way",
            "Reasoning-Action Mismatch": "The action is not the one that was reasoned out",
            "Resource Access Error": "A page, file or service could not be reached",
            "System Error": "The framework or its environment broke",
        },
    ),
    "levels": Preset(
        "Four levels",
        {
            "Strategy": "The overall approach is wrong",
            "Tactics": "The approach is sound, but this move does not serve it",
            "Execution": "The move is right, but it was carried out badly",
            "Communication": "Something was lost or bent between agents",
        },
    ),
    "mast": Preset(
        "MAST's 14 failure modes",
        {
            "Disobey Task Specification": "Breaks a requirement of the task",
            "Disobey Role Specification": "Acts outside the agent's role",
            "Step Repetition": "Does again what was already done",
            "Loss of Conversation History": "Forgets what was said",
            "Unaware of Termination Conditions": "Does not see that it should stop",
            "Conversation Reset": "Starts over without cause",
            "Fail to Ask for Clarification": "Guesses where it should ask",
            "Task Derailment": "Drifts from the goal",
            "Information Withholding": "Keeps back what another agent needs",
            "Ignored Other Agent's Input": "Passes over what another agent said",
            "Reasoning-Action Mismatch": "The action is not the one that was reasoned out",
            "Premature Termination": "Stops before the work is done",
            "No or Incomplete Verification": "Checks too little, or nothing",
            "Incorrect Verification": "Checks, and gets the check wrong",
        },
    ),
    "none": Preset("No categories", {}),
}
