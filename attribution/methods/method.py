"""What a method is. A new one is a module with a subclass, and a line in `registry`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from attribution.labels import PredictedStep
from attribution.llm import Model
from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry
from attribution.methods.prompts import Prompt, version_of
from attribution.methods.settings import Options, Settings


class Method(ABC):
    name: str
    summary: str
    prompts: tuple[Prompt[Any], ...] = ()
    default_samples: int = 1
    needs_model: bool = True
    needs_weights: bool = False
    """True until `with_weights` has given it some."""
    options: type[Options] = Options
    """What `Settings.options` may hold. They reach the inquiry checked, with their defaults."""

    @abstractmethod
    def diagnose(self, inquiry: Inquiry) -> Sequence[PredictedStep]:
        """The steps at fault, the likeliest first. It is called from several threads at once."""

    @abstractmethod
    def estimate(self, inquiry: Inquiry) -> Estimate:
        """What `diagnose` will take, without asking the model."""

    def with_weights(self, folder: Path) -> "Method":
        """A copy that uses what `train` wrote. ValueError names the file and the cause."""
        raise ValueError(f"{self.name} is not trained, so it takes no weights.")

    @property
    def takes_model(self) -> bool:
        """Whether it uses a model that it is given. One with `own_model` may take and not need."""
        return self.needs_model

    @property
    def own_model(self) -> Model | None:
        """One that came with its weights. It is asked through `Inquiry.with_own_model`."""
        return None

    @property
    def equipment(self) -> dict[str, JsonValue]:
        """What decides its answers beside the settings, such as the digest of its weights."""
        return {}

    @property
    def prompt_version(self) -> str:
        """Changes with the text of any prompt and with the shape of any reply."""
        return version_of([prompt.question("").system_prompt for prompt in self.prompts])

    def checked(self, settings: Settings) -> Settings:
        """With the options' defaults filled in. ValueError names an option that is wrong."""
        options = self.options.checked(settings.options, self.name)
        return settings.model_copy(update={"options": options.model_dump(mode="json")})

    def cautions(self, settings: Settings, samples: int) -> list[str]:
        """What to tell a user before a run."""
        if (
            self.needs_model
            and settings.temperature == 0
            and max(samples, self.default_samples) > 1
        ):
            return [
                "At temperature 0 a model's samples are nearly the same, "
                "so their agreement says little. Leave the temperature unset."
            ]
        return []
