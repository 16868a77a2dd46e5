"""Code, tool calls, and the errors around them."""

from attribution.methods.ranker.features.feature import count, flag, share
from attribution.methods.ranker.features.series import (
    after,
    before,
    first,
    last,
    of_next,
    of_previous,
)

FEATURES = (
    flag("code", "it has code or a tool call", "it has no code or tool call", lambda run: run.code),
    flag(
        "first code",
        "it has the first code or tool call",
        "it is not the first code or tool call",
        lambda run: first(run.code),
    ),
    flag(
        "last code",
        "it has the last code or tool call",
        "it is not the last code or tool call",
        lambda run: last(run.code),
    ),
    count(
        "code before",
        "it follows {} step{s} with code or a tool call",
        lambda run: before(run.code),
    ),
    count(
        "code after",
        "it is followed by {} step{s} with code or a tool call",
        lambda run: after(run.code),
    ),
    flag(
        "after code",
        "it directly follows code or a tool call",
        "it does not directly follow code or a tool call",
        lambda run: of_previous(run.code),
    ),
    flag(
        "first clean run",
        "it is the first code or tool call with no error in it or just after",
        "it is not the first code or tool call with no error in it or just after",
        lambda run: first(run.code * (1 - run.error) * (1 - of_next(run.error))),
    ),
    flag("error", "it mentions an error", "it mentions no error", lambda run: run.error),
    flag(
        "first error",
        "it is the first to mention an error",
        "it is not the first to mention an error",
        lambda run: first(run.error),
    ),
    flag(
        "error next",
        "the next step mentions an error",
        "no error directly follows it",
        lambda run: of_next(run.error),
    ),
    flag(
        "first error next",
        "the log's first error directly follows it",
        "it is not just before the first error",
        lambda run: of_next(first(run.error)),
    ),
    flag(
        "after error",
        "it directly follows an error",
        "it does not directly follow an error",
        lambda run: of_previous(run.error),
    ),
    count(
        "errors before", "errors are mentioned in {} earlier step{s}", lambda run: before(run.error)
    ),
    count("errors after", "errors are mentioned in {} later step{s}", lambda run: after(run.error)),
    share(
        "code in log", "{} of the log's steps have code or a tool call", lambda run: run.code.mean()
    ),
)
