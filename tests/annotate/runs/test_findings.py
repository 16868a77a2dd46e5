"""What a brought run says of why, and of how it was made."""

import pytest

from annotate.runs import bringing, services, variants
from annotate.runs.models import Run
from attribution.labels import Prediction
from tests.runs import a_sample
from tests.study import a_file, run_jobs

QUOTED = [{"step": 1, "text": "Turn 1", "found": True}, {"step": 2, "text": "No", "found": False}]
WHY = {
    "ballots": [{"voter": "terse", "step": 1, "confidence": 0.5, "quotations": QUOTED}],
    "graph": {
        "nodes": [{"step": 1, "role": "ROOT_CAUSE"}, {"step": 2, "pruned": "A repeat."}],
        "edges": [{"earlier": 1, "later": None, "kind": "error_shift"}],
    },
}
STEP = {
    "step": 1,
    "quotations": QUOTED,
    "check": {"standing": "replayed", "tries": 3, "recoveries": 0},
    "factors": [{"name": "position", "weight": -0.25}],
}


def brought(study, sample, **described):
    study.add_logs("one")
    file = a_file("run.jsonl", sample.model_dump_json())
    run = bringing.bring(study.project, [file], by=study.researcher.member, **described)
    run_jobs()
    run.refresh_from_db()
    return run


def test_its_findings_come_back_as_they_went_in(study):
    sample = a_sample("one", STEP, origin={"method": "falat"}, **WHY)
    run = brought(study, sample)
    line = study.researcher.call("GET", f"runs/{run.pk}/predictions/").getvalue()
    assert Prediction.model_validate_json(line) == sample


@pytest.mark.parametrize(
    ("origin", "described", "trained"),
    [
        ({"method": "agentlocate"}, {}, False),
        ({"method": "agentlocate", "settings": {"weights": "a digest"}}, {}, True),
        ({"method": "ranker"}, {"method": "Another name", "settings": "{}"}, True),
        (None, {"method": "ranker"}, True),
    ],
)
def test_it_is_marked_as_trained_whatever_it_is_called_later(study, origin, described, trained):
    run = brought(study, a_sample("one", 1, origin=origin), **described)
    services.change(run, study.researcher.member, method="Mine", settings="{}")
    assert run.marks == ["trained in-domain"] * trained


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("none", []),
        ({"judge": "all-at-once", "evaluators": False}, ["Evaluators: off"]),
        ({"odd_one": [{"a": None}, 2]}, ['Odd one: {"a": null}, 2']),
        ({"seed": 10**30}, [f"Seed: {10**30}"]),
    ],
)
def test_its_options_may_be_anything(options, said):
    origin = {"method": "agentlocate", "settings": {"options": options}}
    assert variants.departures(Run(**origin)) == said
