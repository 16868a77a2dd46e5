"""Language models that run in this process. PyTorch is imported when the first is asked."""

import threading
from functools import lru_cache
from typing import TYPE_CHECKING

from attribution.llm import Budget, ModelError, Question, Reply
from attribution.llm.model import Shape
from attribution.methods.agentlocate.trained import Trained

if TYPE_CHECKING:
    from attribution.methods.agentlocate.network import Network

_LOADING = threading.Lock()


class LocalModel:
    """Threads take turns. Replies are stored by `name`, so it must change with the weights."""

    def __init__(self, name: str, context_tokens: int, source: "Network | Trained") -> None:
        self.name, self.budget, self._source = name, Budget(context_tokens), source

    @classmethod
    def tuned(cls, trained: Trained) -> "LocalModel":
        return cls(f"tuned:{trained.digest[:16]}", trained.record.context_tokens, trained)

    def ask(self, question: Question[Shape]) -> Reply[Shape]:
        from attribution.methods.agentlocate.decoding import reply_to

        try:
            with _LOADING:
                source = self._source
                network = _loaded(source) if isinstance(source, Trained) else source
            with network.lock:
                return reply_to(question, network, self.budget)
        except (ValueError, RuntimeError) as failure:  # the latter for a lack of memory
            raise ModelError(str(failure)) from failure


@lru_cache(maxsize=1)
def _loaded(trained: Trained) -> "Network":
    """Kept, since a worker takes up the same weights for job after job."""
    from attribution.methods.agentlocate.network import Network

    if Trained.read(trained.folder).digest != trained.digest:
        raise ValueError(f"{trained.folder}: was trained again after this run began.")
    return Network(trained.record.base_model, trained.record.revision, adapter=trained.folder)
