"""The scripted model's answers, and a way to hold them back."""

import threading

from tests import judging
from tests.faults.rig import until
from tests.scripted_model import HangUp, blaming


def answer(request):
    """To a merge, a method or the judge."""
    return (judging.scoring(4) if request.fenced("candidate") else blaming(2))(request)


class Gate:
    """Lets some calls through, and keeps the rest waiting until it is opened."""

    def __init__(self, model, *, after):
        self.waiting, self._passes = [], threading.Semaphore(after)
        self._open, self._dead = threading.Event(), False
        self._model, model.default = model, self._answer

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._model.default = answer
        self._open.set()

    def wait(self, calls=1):
        until(lambda: len(self.waiting) >= calls, "the model was asked")

    def hang_up(self):
        """For when the caller has been killed."""
        self._dead = True

    def _answer(self, request):
        if not self._passes.acquire(blocking=False):
            self.waiting.append(request)
            self._open.wait()
        return HangUp() if self._dead else answer(request)
