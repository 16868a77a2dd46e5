"""A chat model's weights and tokenizer. No code that comes with them is ever run."""

import hashlib
import threading
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging

from attribution.llm import Question


class Network:
    """`base` is a name on the Hugging Face Hub, or a folder. ValueError says why it is unfit."""

    def __init__(self, base: str, revision: str | None = None, adapter: Path | None = None) -> None:
        self.base = str(Path(base).resolve()) if Path(base).is_dir() else base
        self.lock = threading.Lock()
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        halved = self.device == "cuda" and torch.cuda.is_bf16_supported()
        logging.disable_progress_bar()
        try:
            self.revision = _revision(self.base, revision)
            source = {"revision": self.revision, "trust_remote_code": False}
            self._tokenizer = AutoTokenizer.from_pretrained(self.base, **source)
            self.module = AutoModelForCausalLM.from_pretrained(
                self.base,
                use_safetensors=True,
                dtype=torch.bfloat16 if halved else torch.float32,
                **source,
            )
            if adapter:
                self.module = PeftModel.from_pretrained(self.module, adapter).merge_and_unload()
        except Exception as failure:  # the hub, the files and each architecture have their own
            cause = str(failure).strip().partition("\n")[0]
            raise ValueError(f"The base model {base} cannot be loaded: {cause}") from failure
        if not self._tokenizer.chat_template:
            raise ValueError(f"{base} has no chat template. Choose an instruction-tuned model.")
        self.module.to(self.device).eval()
        self.longest: int | None = getattr(self.module.config, "max_position_embeddings", None)

    @property
    def name(self) -> str:
        return f"local:{Path(self.base).name}@{self.revision[:12]}"

    def prompt(self, question: Question[Any]) -> list[int]:
        """The one way from a question to tokens, in training and in use."""
        # One turn, since some templates refuse a system message.
        turn = {"role": "user", "content": f"{question.system_prompt}\n\n{question.material}"}
        text = self._tokenizer.apply_chat_template(
            [turn], tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return list(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def encode(self, text: str) -> list[int]:
        """As part of a reply: without the space that some tokenizers put before a text."""
        plain = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        anchor, both = (self._tokenizer.encode(each, **plain) for each in ("\n", f"\n{text}"))
        if both[: len(anchor)] == anchor:
            return list(both[len(anchor) :])
        return list(self._tokenizer.encode(text, **plain))

    def decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens, clean_up_tokenization_spaces=False))

    @cached_property
    def control_tokens(self) -> list[int]:
        added = self._tokenizer.added_tokens_decoder
        return sorted({*self._tokenizer.all_special_ids, *(n for n in added if added[n].special)})

    def tensor(self, tokens: list[int]) -> Any:
        return torch.tensor([tokens], device=self.device)


def _revision(base: str, wanted: str | None) -> str:
    """The hub's commit, or a digest of a folder's weights: an adapter fits only its own base."""
    if not Path(base).is_dir():
        return Path(hf_hub_download(base, "config.json", revision=wanted)).parent.name
    digest = hashlib.sha256()
    for path in sorted(Path(base).glob("*.safetensors")):
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    if wanted not in (None, digest.hexdigest()):
        raise ValueError("its weights have changed since the judge was tuned.")
    return digest.hexdigest()
