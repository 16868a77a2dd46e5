"""Stage 4: one round of LoRA, with the loss on the targets alone."""

import shutil
from collections.abc import Callable, Sequence
from math import ceil, isfinite
from pathlib import Path
from random import Random
from typing import Any

import torch
from peft import LoraConfig, get_peft_model

from attribution.methods.agentlocate.examples import Example
from attribution.methods.agentlocate.network import Network
from attribution.methods.agentlocate.options import TrainingOptions
from attribution.methods.agentlocate.trained import ADAPTER

_Tokens = tuple[list[int], list[int]]


def tokens_of(network: Network, example: Example) -> _Tokens:
    return network.prompt(example.question), network.encode(example.target)


def tune(
    network: Network,
    examples: Sequence[Example],
    options: TrainingOptions,
    folder: Path,
    progress: Callable[[str], None],
) -> tuple[float, float]:
    """Saves the adapter. Gives the loss a target token on these examples, before and after."""
    rows = [tokens_of(network, example) for example in examples]
    with torch.random.fork_rng():
        torch.manual_seed(options.seed)
        config = LoraConfig(
            r=options.rank,
            lora_alpha=2 * options.rank,
            target_modules="all-linear",
            task_type="CAUSAL_LM",
        )
        network.module = get_peft_model(network.module, config)
        before = mean_loss(network, rows)
        progress(f"Loss before tuning: {before:.3f}.")
        _descend(network, rows, options, progress)
    after = mean_loss(network, rows)
    if not isfinite(before + after):
        raise ValueError("The loss is no longer a number. Lower the option learning_rate.")
    network.module.save_pretrained(folder, safe_serialization=True, save_embedding_layers=False)
    (folder / "README.md").unlink(missing_ok=True)  # peft's blank model card
    config_file, weights_file = (folder / name for name in ADAPTER)
    shutil.copymode(config_file, weights_file)  # safetensors lets only the owner read
    return before, after


def mean_loss(network: Network, rows: Sequence[_Tokens]) -> float:
    network.module.eval()
    with torch.no_grad():
        return sum(float(_loss(network, row)) for row in rows) / _target_tokens(rows)


def _descend(
    network: Network,
    rows: Sequence[_Tokens],
    options: TrainingOptions,
    progress: Callable[[str], None],
) -> None:
    module, size = network.module, options.batch_size
    if module.supports_gradient_checkpointing:  # or a long log's activations fill the memory
        module.activation_checkpointing_enable()
    module.train()
    weights = [each for each in module.parameters() if each.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=options.learning_rate, weight_decay=0)
    updates = options.epochs * ceil(len(rows) / size)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda done: 1 - done / updates)
    shuffler, done = Random(options.seed), 0
    for _ in range(options.epochs):
        order = shuffler.sample(rows, len(rows))
        for start in range(0, len(order), size):
            batch, total = order[start : start + size], 0.0
            for row in batch:  # one at a time, so nothing is padded
                loss = _loss(network, row) / _target_tokens(batch)
                loss.backward()
                total += loss.item()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            done += 1
            progress(f"Update {done:,} of {updates:,}: loss {total:.3f}.")


def _loss(network: Network, row: _Tokens) -> Any:
    """Summed over the target. The prompt's positions get no scores at all."""
    prompt, target = row
    read = network.tensor([*prompt, *target[:-1]])
    logits = network.module(input_ids=read, use_cache=False, logits_to_keep=len(target)).logits
    scores = logits[0, -len(target) :].float()
    return torch.nn.functional.cross_entropy(scores, network.tensor(target)[0], reduction="sum")


def _target_tokens(rows: Sequence[_Tokens]) -> int:
    return sum(len(target) for _, target in rows)
