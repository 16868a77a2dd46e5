import pytest

from attribution.credentials import find, mask
from attribution.formats import list_files, read_logs
from attribution.logs import Log
from tests.real_data import REAL_DATA, needs_real_data

# Made up, and put together here so that no scanner takes this file for a leak.
FILL = "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0hJ2kL4"


def a_log(text="", **step):
    return Log(id="a", task="A task", steps=[{"agent": "A", "content": text, **step}])


@pytest.mark.parametrize(
    ("before", "secret", "after", "kind"),
    [
        ("key: ", f"sk-proj-{FILL}", ".", "API key"),
        ("\n", f"sk-ant-api03-{FILL}", "", "API key"),
        ("out:\\n", f"sk-proj-{FILL}", "\\n", "API key"),
        ("\x1b[32m", f"ghp_{FILL}", "\x1b[0m", "GitHub token"),
        ("SECRET_KEY=", FILL, "", "password or key"),
        ('"SecretAccessKey": "', f"{FILL}/a+b", '"', "password or key"),
        ("authorization: bearer ", FILL, "", "bearer token"),
        ("Authorization: Basic ", f"{FILL}==", "", "password or key"),
        ("(", "AKIA" + FILL[:16].upper(), ")", "AWS access key"),
        ("", f"ghp_{FILL}", "", "GitHub token"),
        ("", f"hf_{FILL}", " ", "Hugging Face token"),
        ("", f"eyJ{FILL}.eyJ{FILL}.{FILL}", "", "signed token"),
        ("Authorization: Bearer ", FILL, "\n", "bearer token"),
        ("postgres://app:", "hunter22", "@db/x", "password in a URL"),
        ('{"Password": "', "hunter2!x", '"}', "password or key"),
        ("export MY_API_KEY=", FILL, "", "password or key"),
        ("-----BEGIN RSA PRIVATE KEY-----", f"\n{FILL}\n{FILL}\n", "-----END", "private key"),
    ],
)
def test_only_the_secret_is_masked_and_masking_again_finds_nothing(before, secret, after, kind):
    log = a_log(before + secret + after)
    masked, found = mask(log)
    assert masked.steps[0].content == f"{before}[masked]{after}"
    assert found == find(log) == {kind: 1}
    assert not find(masked)


@pytest.mark.parametrize(
    "text",
    [
        "a risk-assessment-of-the-2024-Season-for-Ferries",
        "pip install sk-learn-extras-for-everyone",
        "api_key = os.environ['KEY1234567']",
        "api_key=get_key_v2(name)",
        "password: your-password-here",
        "http://localhost:8000/users/a@b.example",
        "Bearer YOUR_ACCESS_TOKEN_GOES_HERE",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(a_log(text)) == (a_log(text), {})


def test_a_long_run_of_near_misses_is_searched_without_going_over_it_again_and_again():
    """Without a bound on a value's length, this takes a quarter of an hour."""
    assert not find(a_log("secret=aa1(" + "secret=aa1" * 60_000 + "("))


def test_every_part_of_a_log_is_masked():
    key = f"ghp_{FILL}"
    calls = [{"name": "get", "arguments": {"auth": [{"api_key": FILL}], key: key}, "result": key}]
    log = a_log(tool_calls=calls, model_input=key).model_copy(
        update={"task": key, "final_answer": key, "metadata": {"env": {"client_secret": FILL}}}
    )
    masked, found = mask(log)
    assert FILL not in masked.model_dump_json()
    assert found == {"GitHub token": 6, "password or key": 2}


@needs_real_data
def test_who_and_when_raises_no_false_alarm():
    read = read_logs(list(list_files([REAL_DATA / "who-and-when"])))
    assert [item.log.id for item in read if hasattr(item, "log") and find(item.log)] == []
