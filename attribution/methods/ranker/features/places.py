"""Where a step stands, and of what kind it is."""

from attribution.methods.ranker.features.feature import count, flag, share
from attribution.methods.ranker.features.series import after, before, first, standing

FEATURES = (
    count("position", "it follows {} step{s}", lambda run: run.index),
    share("progress", "{} of the log comes before it", lambda run: run.index / run.size),
    count("remaining", "it is followed by {} step{s}", lambda run: run.index[::-1]),
    count("log size", "the log has {} step{s}", lambda run: run.size),
    flag("opening", "it opens the log", "it does not open the log", lambda run: run.index == 0),
    flag(
        "second", "it is the first reply", "it is not the first reply", lambda run: run.index == 1
    ),
    flag("reasoning", "it is reasoning", "it is not reasoning", lambda run: run.kind("reasoning")),
    flag(
        "decision",
        "it is a decision or a change of state",
        "it is no decision or change of state",
        lambda run: run.kind("decision", "state"),
    ),
    flag(
        "output",
        "it reads as a tool's output",
        "it does not read as a tool's output",
        lambda run: run.output,
    ),
    flag(
        "restatement", "it restates the task", "it is no copy of the task", lambda run: run.restates
    ),
    flag(
        "work", "it is an agent's own work", "it is not an agent's own work", lambda run: run.work
    ),
    flag(
        "first work",
        "it is the first piece of an agent's own work",
        "it is not the first piece of work",
        lambda run: first(run.work),
    ),
    count("work before", "it follows {} piece{s} of work", lambda run: before(run.work)),
    count("work after", "it is followed by {} piece{s} of work", lambda run: after(run.work)),
    count("length", "it has {} word{s}", lambda run: run.length),
    count("lines", "it has {} line{s}", lambda run: run.each(lambda passage: passage.lines)),
    share("length in log", "it is longer than {} of the steps", lambda run: standing(run.length)),
)
