from annotate.accounts import resets
from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress, TryLater


@job("accounts.mail_reset", Queue.BULK)
def mail_reset(progress: Progress, user_ids: list[int]) -> None:
    if fault := resets.send(user_ids):
        raise TryLater(fault)
