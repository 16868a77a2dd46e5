"""What a folder of AgentLocate's weights holds. Reading it needs no PyTorch."""

from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from pydantic import Field, JsonValue, ValidationError

from attribution.llm.budget import SMALLEST_CONTEXT
from attribution.methods.agentlocate.judges import Mode
from attribution.methods.settings import View
from attribution.methods.weights import read_manifest
from attribution.values import Value

METHOD = "agentlocate"
RECORD = "training.json"
EXAMPLES = "examples.jsonl"
HELD_OUT = "held-out.jsonl"
ADAPTER = ("adapter_config.json", "adapter_model.safetensors")


class Record(Value):
    """How the judge was tuned, and on what."""

    base_model: str
    revision: str = Field(description="The hub's commit, or the digest of a folder's weights.")
    judge: Mode
    view: View
    show_expected_answer: bool
    context_tokens: int = Field(ge=SMALLEST_CONTEXT)
    prompt_version: str
    trained_task_keys: tuple[str, ...]
    held_out_logs: tuple[str, ...]
    options: dict[str, JsonValue]
    teacher: str = Field(description="The model that judged and voted. Empty for gold labels.")
    loss_before: float
    loss_after: float


@dataclass(frozen=True)
class Trained:
    folder: Path
    digest: str
    record: Record = field(compare=False)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """ValueError names the file and the cause."""
        manifest = read_manifest(folder, METHOD)
        for name in (RECORD, *ADAPTER):
            if name not in manifest.files:
                raise ValueError(f"{folder}: its manifest lists no {name}. Train again.")
        try:
            record = Record.model_validate_json((folder / RECORD).read_bytes())
        except (OSError, ValidationError):
            raise ValueError(f"{folder / RECORD}: is not a record of training.") from None
        return cls(folder.resolve(), manifest.digest, record)


def require_extra() -> None:
    if not all(map(find_spec, ("torch", "transformers", "peft"))):
        raise ValueError(
            "Tuning a judge, and using one, needs PyTorch, transformers and peft. "
            "In Rashomon's folder, run: pip install '.[lora]'"
        )
