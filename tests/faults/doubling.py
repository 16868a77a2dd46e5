"""Run as a program: `rashomon`, with workers that lose every job's lease while they run it.

The table `doubling` says where each attempt stands still. Its lease is then taken back as the
sweeper does it, and the attempt goes on only once a later one has ended the job.
"""

import threading
import time
from dataclasses import replace

from django.db import connection, transaction
from psycopg.pq import TransactionStatus

from annotate.site import cli, startup


def doubled(handler):
    def run(progress, **arguments):
        job = leases._running.get()
        with connection.cursor() as cursor:
            cursor.execute("SELECT place FROM doubling WHERE attempt = %s", [job.attempts])
            place = cursor.fetchone()
            cursor.execute("INSERT INTO doubled VALUES (%s, %s)", [job.kind, job.attempts])
        if place is None:
            return handler(progress, **arguments)
        broker.wake(job)  # its message comes again too
        pause = Pause(job, place[0])
        connection.execute_wrappers.insert(0, pause)
        try:
            result = handler(progress, **arguments)
        finally:
            connection.execute_wrappers.remove(pause)
        pause.stand_still()  # unless it has
        return result

    return run


class Pause:
    """Only between transactions, since the later attempt would wait for this one's locks."""

    def __init__(self, job, place):
        self.job, self.place, self.over = job, place, False
        self.reads = self.writes = 0

    def __call__(self, execute, sql, *rest):
        if connection.connection.info.transaction_status == TransactionStatus.IDLE:
            writing = connection.in_atomic_block or not sql.startswith("SELECT")
            reached = {
                "after its first read": self.reads + self.writes == 1,
                "before its first write": writing and self.writes == 0,
                "before its second write": writing and self.writes == 1,
                "at its end": False,
            }
            if reached[self.place]:
                self.stand_still()
            self.reads, self.writes = self.reads + (not writing), self.writes + writing
        return execute(sql, *rest)

    def stand_still(self):
        if not self.over:
            self.over = True
            successor = threading.Thread(target=self._overtake)
            successor.start()
            successor.join()

    def _overtake(self):
        """In a thread of its own, since all of the worker's may be standing still."""
        with transaction.atomic():  # or a heartbeat could come between
            leases.held(self.job).update(leased_until=self.job.created_at)
            running.reclaim_lapsed()
        while models.Job.objects.filter(pk=self.job.pk, state__in=models.UNFINISHED).exists():
            if not running.run(self.job.pk, early=True):
                time.sleep(0.1)
        connection.close()


if __name__ == "__main__":
    startup.configure()
    from annotate.jobs import broker, leases, models, registry, running

    running.MAX_ATTEMPTS = 10  # so that one job can be overtaken at every place
    for queue in registry.Queue:
        for name in registry.names_on(queue):
            kind = registry.kind(name)
            registry._kinds[name] = replace(kind, handler=doubled(kind.handler))
    cli.main()
