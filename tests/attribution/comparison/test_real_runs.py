import pytest

from attribution.comparison import compare_run
from attribution.formats import read_gold
from tests.attribution.scoring import test_real_runs as real
from tests.real_data import needs_real_data

pytestmark = needs_real_data


def test_real_runs_find_the_references_that_their_step_accuracy_says():
    logs = real.accepted(read_gold(real.files("who-and-when")))
    findings = {}
    for name, answers in real.expected("scores.json").items():
        gold = [log for log in logs if log.split.casefold() == name.split(".")[1]]
        samples = {
            f"{gold[0].split}/{each.log.removesuffix('.json')}": [each]
            for each in real.run_in(name)[name]
        }
        findings[name] = compare_run(gold, samples).findings
        recall = findings[name]["recall"].groups[0].numbers["recall"].value
        assert recall == pytest.approx(answers["against_who_and_when"]["step_accuracy"])
    assert "blames later" in findings["qwen-72b-binary-search.hand-crafted.txt"]["timing"].sentence
    llama = findings["llama-8b-step-by-step.algorithm-generated.txt"]
    assert "over-blames Computer_terminal" in llama["agent"].sentence
