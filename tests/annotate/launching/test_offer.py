"""The operator's setting."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from annotate.site.offers import Offer, models
from tests.launching import post


@pytest.mark.parametrize("setting", ["openai:a anthropic:b", " openai:a,\n  anthropic:b, "])
def test_names_alone_are_enough(setting):
    assert list(models(setting)) == ["openai:a", "anthropic:b"]


def test_options_belong_to_the_model_before_them():
    url = "http://127.0.0.1:1/v1?key=a,b"
    found = models(f"openai:a rpm=5 openai:llama3:8b url={url} context=8192 timeout=9")
    assert list(found.values()) == [
        Offer("openai:a", rpm=5),
        Offer("openai:llama3:8b", url, context=8192, timeout=9),
    ]
    assert found["openai:llama3:8b"].connect().budget.context_tokens == 8192
    assert "key=" not in repr(found)


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("SECRET", "word 1: Name the model as openai:NAME"),
        ("rpm=5 openai:a", "word 1: A model's name may be followed by"),
        ("openai:a key=SECRET", "word 2: A model's name may be followed by"),
        ("openai:a url=ftp://me:SECRET@127.0.0.1", "word 2: The model's base URL must"),
        ("openai:a http://me:SECRET@127.0.0.1", "word 2: Give a base URL as url="),
        ("openai:a url= SECRET", "word 2: url= needs a base URL"),
        ("openai:a rpm=SECRET", "word 2: rpm= must be a whole number"),
        ("openai:a rpm=0", "word 2: rpm= must be a whole number"),
        ("openai:a context=10", "word 2: The model's context must be at least"),
        ("openai:a openai:a", "word 2: This model is named twice"),
        ("openai:a,anthropic:b", "word 1: Put spaces between"),
    ],
)
def test_a_bad_setting_is_refused_by_place_and_never_repeated(setting, complaint):
    with pytest.raises(ImproperlyConfigured, match=f"RASHOMON_MODELS, {complaint}") as refusal:
        models(setting)
    assert "SECRET" not in str(refusal.value)


def test_a_bad_setting_stops_the_start(installation):
    done = installation.attempt("serve", RASHOMON_MODELS="openai:a url=me:SECRET@127.0.0.1")
    assert done.returncode == 1
    assert "RASHOMON_MODELS, word 2" in done.stderr
    assert "SECRET" not in done.stderr + done.stdout


def test_without_models_the_page_and_the_api_say_what_to_do(study):
    study.add_logs("one")
    page = study.researcher.pages.get("/projects/study/new-run/").text
    assert all(words in page for words in ("RASHOMON_MODELS", "rashomon attribute", "Bring a run"))
    reply = post(study, "new-run/estimate/", method="sampling")
    assert (reply.status_code, "RASHOMON_MODELS" in reply.json()["detail"]) == (400, True)
