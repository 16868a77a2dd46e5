import threading
from types import SimpleNamespace

import pytest

from annotate.site import health
from annotate.site.threads import MOST, USUAL, Threads
from tests.installation import wait_for


@pytest.fixture
def freed():
    return threading.Event()


@pytest.fixture
def threads(freed):
    dispatcher = Threads(stall_seconds=0.01)
    yield dispatcher
    freed.set()
    dispatcher.shutdown()


def ask(threads, work, path="/"):
    task = SimpleNamespace(requests=[SimpleNamespace(path=path)], service=work, cancel=list)
    threads.add_task(task)


def test_spares_answer_while_the_usual_threads_are_stuck_and_then_go(threads, freed):
    answered = threading.Event()
    for _ in range(USUAL + 3):
        ask(threads, freed.wait)
    ask(threads, answered.set)
    wait_for(answered.is_set)
    freed.set()
    wait_for(lambda: len(threads.threads) == USUAL)


def test_the_spares_have_a_limit_which_health_checks_pass(threads, freed):
    started, checked = [], threading.Event()
    for _ in range(MOST + 5):
        ask(threads, lambda: started.append(True) or freed.wait())
    wait_for(lambda: len(started) >= MOST)
    ask(threads, checked.set, health.PATH)
    wait_for(checked.is_set)
    assert (len(started), len(threads.queue)) == (MOST, 5)
    freed.set()
    wait_for(lambda: len(started) == MOST + 5)
