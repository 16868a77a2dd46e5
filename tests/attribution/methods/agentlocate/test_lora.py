"""Real tuning, of a tiny model with random weights. CI installs the extra, and never skips."""

import json
import os
import shutil
from importlib.util import find_spec

import pytest

from attribution import attribute, estimate, load_logs, score
from attribution.llm import Failure, ModelError
from attribution.logs import Reference
from attribution.methods import Settings
from attribution.methods.agentlocate import AgentLocate
from attribution.methods.agentlocate.local import LocalModel
from attribution.methods.agentlocate.training import train
from tests.attribution.methods.agentlocate.scripts import locate, panel, role, says
from tests.attribution.methods.cases import log_of, steps_of

pytestmark = pytest.mark.skipif(
    not (os.environ.get("CI") or find_spec("peft")), reason="the lora extra is not installed"
)

REFERENCE = Reference(step=2, agent="Agent2", reason="Wrong day.", ideal_action="Check it.")
LOGS = [log_of(4, f"log-{n}", task=f"Ferry {n}?", references=[REFERENCE]) for n in range(5)]
QUICK = {"context_tokens": 2048, "epochs": 1}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    folder, pieces = tmp_path_factory.mktemp("base"), ByteLevelBPETokenizer()
    texts = [prompt.question("").system_prompt for prompt in AgentLocate.prompts]
    texts += [log.model_dump_json() for log in LOGS]
    pieces.train_from_iterator(texts, vocab_size=700, special_tokens=["<end>"], show_progress=False)
    pieces.save(str(folder / "tokenizer.json"))
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), eos_token="<end>"
    )
    tokenizer.chat_template = "{{ messages[0].content }}<end>"
    tokenizer.save_pretrained(folder)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1}
    config = LlamaConfig(
        vocab_size=len(tokenizer), num_attention_heads=2, initializer_range=0.2, **sizes
    )
    LlamaForCausalLM(config).save_pretrained(folder)
    yield str(folder)
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def report(base, tmp_path_factory):
    options = QUICK | {"labels": "gold", "epochs": 30, "batch_size": 1, "learning_rate": 0.01}
    return train(LOGS, tmp_path_factory.mktemp("judge"), options=options, base_model=base)


@pytest.fixture(scope="module")
def tuned(report):
    return AgentLocate().with_weights(report.output)


@pytest.fixture(scope="module")
def unseen(report):
    [log] = load_logs(report.output / "held-out.jsonl")
    return log


def test_the_loss_falls_and_the_reloaded_judge_says_what_it_learned(report, tuned, unseen):
    assert report.record.loss_after < report.record.loss_before / 2
    assert (report.record.held_out_logs, len(report.trained_logs)) == ((unseen.id,), 4)
    assert unseen.task not in (report.output / "examples.jsonl").read_text()
    assert json.loads((report.output / "adapter_config.json").read_text())["r"] == 16
    assert len({each.stat().st_mode for each in report.output.iterdir()}) == 1
    [prediction] = attribute(unseen, tuned)
    [entry] = prediction.steps
    assert (entry.step, entry.reason, entry.check.standing) == (2, "Wrong day.", "unverified")
    assert prediction.origin.model == f"tuned:{prediction.origin.settings['weights'][:16]}"
    assert score([unseen], {"tuned": [prediction]}).runs[0].coverage.known_logs == 1


def test_a_trained_task_fails_under_any_name_and_costs_nothing(report, tuned):
    task = next(log.task for log in LOGS if log.id in report.trained_logs)
    again, model = log_of(9, "another run", task=task.upper()), panel(says(1))
    [prediction] = attribute(again, tuned, model)
    assert (prediction.failure, prediction.steps, prediction.ballots) == ("trained_on", (), ())
    assert (prediction.usage.calls, estimate(again, tuned, model).most_calls) == (0, 0)


def test_a_given_model_plays_the_evaluators_and_both_are_counted(tuned, unseen):
    model = panel(says(1))
    prediction = locate(unseen, model, tuned)
    assert [role(each) for each in model.requests] == ["neutral", "terse", "quoting"]
    assert (steps_of(prediction), prediction.usage.calls) == ([1, 2], 4)
    assert [estimate(unseen, tuned, given).most_calls for given in (model, ())] == [4, 1]


def test_threads_share_the_judge(tuned):
    logs = [log_of(4, f"new-{n}", task=f"Bus {n}?") for n in range(4)]
    alone, together = (attribute(logs, tuned, parallel=n) for n in (1, 4))
    assert [each.steps for each in together] == [each.steps for each in alone]


def test_a_vote_tunes_a_stepwise_judge_whose_replies_are_its_own(base, tuned, unseen, tmp_path):
    model, options = panel(says(0), *[says(3)] * 3), QUICK | {"judge": "step-by-step"}
    report = train(LOGS, tmp_path / "out", options=options, model=model, base_model=base)
    assert (report.examples, report.usage.calls) == (12, 16)
    assert not any(unseen.task in each.prompt for each in model.requests)
    row = json.loads((tmp_path / "out" / "examples.jsonl").read_text().splitlines()[0])
    assert (row["hypothesis"]["step"], len(row["feedback"]), row["location"]["step"]) == (0, 3, 3)
    stepwise = AgentLocate().with_weights(tmp_path / "out")
    assert stepwise.checked(Settings()).options["judge"] == "step-by-step"
    assert stepwise.own_model.name != tuned.own_model.name
    assert stepwise.cautions(Settings(), 1) == []
    assert len(stepwise.cautions(Settings(view="outputs"), 2)) == 2


def test_with_no_model_the_base_model_votes(base, tmp_path):
    options = QUICK | {"held_out_percent": 0}
    report = train([log_of(2)], tmp_path / "out", options=options, base_model=base)
    assert (report.record.teacher[:10], report.usage.calls) == ("local:base", 4)
    assert "No log was held out" in report.lines()[-1]


@pytest.mark.parametrize("prompt", AgentLocate.prompts, ids=lambda prompt: prompt.shape.__name__)
def test_even_random_weights_give_each_reply_its_shape(base, prompt):
    from attribution.methods.agentlocate.network import Network

    model = LocalModel("random", 1024, Network(base))
    log = json.dumps([{"step": 1, "agent": 'A "b"'}, {"step": 12, "agent": "渡\\"}])
    answer = model.ask(prompt.question(f"<log>\n{log}\n</log>", temperature=2)).answer
    assert isinstance(answer, prompt.shape)
    assert getattr(answer, "step", 1) in (1, 12)
    assert model.ask(prompt.question("渡" * 1024)).answer is Failure.TOO_LONG


def test_the_loss_is_that_of_the_target_alone(base):
    from attribution.methods.agentlocate.network import Network
    from attribution.methods.agentlocate.tuning import mean_loss

    network, prompt, target = Network(base), [5, 6, 7, 8], [9, 10, 11]
    labels = network.tensor([-100] * len(prompt) + target)
    masked = network.module(input_ids=network.tensor(prompt + target), labels=labels).loss
    assert mean_loss(network, [(prompt, target)]) == pytest.approx(masked.item(), rel=1e-5)
    assert not set(network.encode("a <end> b")) & set(network.control_tokens)


def test_changed_weights_are_refused(report, unseen, tmp_path):
    folder = shutil.copytree(report.output, tmp_path / "copy")
    method = AgentLocate().with_weights(folder)
    (folder / "adapter_model.safetensors").write_bytes(b"cut")
    with pytest.raises(ValueError, match=r"adapter_model\.safetensors: was changed"):
        AgentLocate().with_weights(folder)
    with pytest.raises(ModelError, match="was changed"):
        locate(unseen, None, method)


def test_an_adapter_is_never_put_on_a_changed_base(base, report):
    from attribution.methods.agentlocate.network import Network

    with pytest.raises(ValueError, match="have changed since"):
        Network(base, report.record.revision[::-1], report.output)


def test_an_unfit_base_model_leaves_nothing_behind(base, tmp_path):
    with pytest.raises(ValueError, match="cannot be loaded"):
        train(LOGS, tmp_path / "out", base_model=str(tmp_path))
    with pytest.raises(ValueError, match="reads 2,048 tokens"):
        train(LOGS, tmp_path / "out", base_model=base)
    assert list(tmp_path.iterdir()) == []
