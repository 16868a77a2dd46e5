"""What training did."""

import shlex
from pathlib import Path

from attribution.counting import counted
from attribution.labels import Usage
from attribution.methods.agentlocate.trained import HELD_OUT, Record
from attribution.values import Value


class Report(Value):
    output: Path
    record: Record
    trained_logs: tuple[str, ...]
    examples: int
    left_out: dict[str, int]
    """How many logs were neither trained on nor held out, for each reason."""
    usage: Usage
    """Of the judge and the evaluators, whether their replies were new or stored."""
    reused_replies: int

    def lines(self) -> list[str]:
        record, usage = self.record, self.usage
        teacher = f"the vote of {record.teacher}" if record.teacher else "the given labels"
        lines = [
            f"Tuned {record.base_model} on {counted(self.examples, 'example')} from "
            f"{counted(len(self.trained_logs), 'log')}, by {teacher}.",
            *(f"Left out {counted(n, 'log')}: {why}." for why, n in self.left_out.items()),
        ]
        if record.teacher:
            lines.append(
                f"The vote took {counted(usage.calls, 'call')} and "
                f"{counted(usage.tokens, 'token')}. Replies reused: {self.reused_replies:,}."
            )
        lines.append(
            f"Loss on those examples: {record.loss_before:.3f} before, {record.loss_after:.3f} "
            "after. That shows fit, not accuracy."
        )
        if record.loss_after >= record.loss_before:
            lines.append("The loss did not fall. Try another learning_rate, or more epochs.")
        if not record.held_out_logs:
            return [*lines, "No log was held out. Score the judge on logs of other tasks."]
        folder, logs = shlex.quote(str(self.output)), shlex.quote(str(self.output / HELD_OUT))
        return [
            *lines,
            f"Held out {counted(len(record.held_out_logs), 'log')}. To score on those alone:",
            f"  rashomon attribute {logs} --method agentlocate --weights {folder} > tuned.jsonl",
            f"  rashomon score {logs} tuned.jsonl",
        ]
