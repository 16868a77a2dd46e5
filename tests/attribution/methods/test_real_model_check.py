import pytest
from click.testing import CliRunner

from benchmarks.real_model import main
from tests.scripted_model import Say, blaming


@pytest.mark.parametrize("mute", [False, True])
def test_the_check_fails_unless_every_method_gives_a_valid_prediction(server, mute):
    def answer(request):
        is_sampling = "failures" in request.schema["properties"]
        return Say("Hm.") if mute and is_sampling else blaming(1)(request)

    server.default = answer
    done = CliRunner().invoke(main, ["--model", "openai:m", "--base-url", server.url, "--quick"])
    assert "binary-search: 1 valid" in done.output
    assert (done.exit_code, "No valid prediction from: sampling" in done.output) == (mute, mute)
