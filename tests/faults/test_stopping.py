"""A worker is asked to stop, as in an upgrade, while people save and submit."""

import json
from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.faults.audit import audit
from tests.faults.rig import until
from tests.services import PATIENCE

BACKLOG = 20_000


@contextmanager
def working_through_a_backlog(site):
    """Of one real message, repeated. The worker never reaches its end."""
    queue = f"rashomon:{urlsplit(site.postgres.url()).path.lstrip('/')}:quick"
    with site.redis.client() as redis:
        with site.worker_paused():
            message = json.loads(until(lambda: redis.lindex(queue, 0), "a message was waiting"))
            copies = [
                json.dumps(message | {"properties": message["properties"] | {"delivery_tag": tag}})
                for tag in map(str, range(BACKLOG))
            ]
            redis.lpush(queue, *copies)
        try:
            until(lambda: redis.llen(queue) < BACKLOG, "the worker took a message")
            yield
            assert redis.llen(queue)
        finally:
            redis.delete(queue)


def test_a_worker_stops_quietly_while_messages_arrive(crowd):
    site = crowd.site
    earlier = len(site.said("worker"))
    with working_through_a_backlog(site):
        site.processes["worker"].terminate()
        site.processes["worker"].wait(PATIENCE)
    assert site.kill("worker") == 0
    assert "Traceback" not in site.said("worker")[earlier:]
    site.revive()
    audit(crowd)
