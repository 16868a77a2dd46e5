"""Which samples a run is made of."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import orjson

from attribution.llm import Model
from attribution.llm.remote import server_of
from attribution.logs import Log
from attribution.methods import Estimate, Method, Settings, estimate_sample
from attribution.methods.blinding import blind


@dataclass(frozen=True)
class Try:
    log: Log
    model: Model | None
    number: int
    """Among this model's samples of the log. Replies are stored by it, so N may grow later."""
    sample: int
    """Among all samples of the log."""
    work: str
    """What its replies are stored under."""


class Plan:
    """ValueError says what is wrong with the choices."""

    def __init__(
        self,
        logs: Sequence[Log],
        method: Method,
        models: Sequence[Model],
        settings: Settings,
        samples: int | None = None,
    ) -> None:
        self.logs, self.method, self.settings = logs, method, method.checked(settings)
        self.samples = method.default_samples if samples is None else samples
        self.models: Sequence[Model | None] = models or [None]
        if self.samples < 1:
            raise ValueError("The number of samples must be at least 1.")
        if method.needs_model and not models:
            raise ValueError(f"{method.name} needs a model, as openai:NAME or anthropic:NAME.")
        if models and not method.takes_model:
            raise ValueError(f"{method.name} uses no model.")
        for (name, _), times in Counter((m.name, server_of(m)) for m in models).items():
            if times > 1:
                raise ValueError(f"The model {name} is named twice. Ask for more samples instead.")
        for log_id, times in Counter(log.id for log in logs).items():
            if times > 1:
                raise ValueError(f"Several logs have the id {log_id!r}. Give each its own.")

    @property
    def samples_a_log(self) -> int:
        return self.samples * len(self.models)

    @cached_property
    def tries(self) -> list[Try]:
        """Log by log, and in each the models take turns, as on the platform."""
        tries = []
        for log in self.logs:
            content = blind(log, self.settings).digest()
            asked = [self.method.name, self.settings.model_dump() | self.method.equipment]
            asked += [log.id, content]
            for number in range(self.samples):
                for place, model in enumerate(self.models):
                    who = [model.name, server_of(model)] if model else []
                    work = orjson.dumps([asked, who, number], option=orjson.OPT_SORT_KEYS)
                    sample = number * len(self.models) + place
                    tries.append(Try(log, model, number, sample, hashlib.sha256(work).hexdigest()))
        return tries

    def estimate(self) -> Estimate:
        each = (
            estimate_sample(self.method, log, model, self.settings)
            for log in self.logs
            for model in self.models
        )
        return sum(each, Estimate()) * self.samples

    def cautions(self) -> list[str]:
        return self.method.cautions(self.settings, self.samples)
