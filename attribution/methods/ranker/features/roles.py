"""The speaker's part in the run, from who speaks when."""

import numpy as np

from attribution.methods.ranker.features.feature import count, flag, share
from attribution.methods.ranker.features.series import of_next

FEATURES = (
    count("turn", "its speaker has had {} earlier turn{s}", lambda run: run.turn),
    flag(
        "first turn",
        "it is its speaker's first turn",
        "its speaker has spoken before",
        lambda run: run.turn == 0,
    ),
    flag(
        "last turn",
        "it is its speaker's last turn",
        "its speaker speaks again",
        lambda run: run.turn == run.turns - 1,
    ),
    share("speaker's steps", "its speaker has {} of the steps", lambda run: run.turns / run.size),
    share(
        "speaker's words",
        "its speaker has {} of the words",
        lambda run: run.speaker_total(run.length) / (run.length.sum() or 1),
    ),
    flag(
        "opener",
        "its speaker opened the log",
        "another speaker opened the log",
        lambda run: run.speaker == 0,
    ),
    share(
        "speaker directs",
        "{} of its speaker's turns address another agent",
        lambda run: run.speaker_mean(run.directs),
    ),
    share(
        "speaker acts",
        "{} of its speaker's turns have code or a tool call",
        lambda run: run.speaker_mean(run.code),
    ),
    share(
        "speaker's novelty",
        "on average, {} of its speaker's words are new",
        lambda run: run.speaker_mean(run.novelty),
    ),
    flag("directs", "it addresses another agent", "it has no addressee", lambda run: run.directs),
    flag(
        "was asked",
        "it replies to a step addressed to its speaker",
        "it replies to no step addressed to its speaker",
        lambda run: [step is not None for step in run.request],
    ),
    flag(
        "continues",
        "its speaker also had the step before",
        "its speaker has just taken the turn",
        lambda run: np.diff(run.speaker, prepend=-1) == 0,
    ),
    flag(
        "goes on",
        "its speaker also has the next step",
        "its speaker does not have the next step",
        lambda run: np.diff(run.speaker, append=-1) == 0,
    ),
    flag(
        "before output",
        "a tool's output seems to follow it",
        "no tool's output follows it",
        lambda run: of_next(run.output),
    ),
)
