from attribution.formats.conversations.messages import Call, Message, Result
from attribution.formats.conversations.transcript import Transcript

SYSTEM, ASK = Message("system", "Be brief."), Message("user", "Tide?")
CALL = Message("assistant", calls=(Call("tide", '{"a": 1}', "c1"),))
RESULT = Message("tool", results=(Result("High", id="c1"),))
ANSWER = Message("assistant", "It is high.")


def outline(transcript):
    return [(step["agent"], step["kind"], step["content"]) for step in transcript.steps]


def test_a_repeated_history_is_stored_once():
    transcript = Transcript()
    transcript.add_model_call("Pilot", [SYSTEM, ASK], [CALL])
    transcript.add_model_call("Pilot", [SYSTEM, ASK, CALL, RESULT], [ANSWER])
    assert outline(transcript) == [
        ("user", "message", "Tide?"),
        ("Pilot", "tool_call", ""),
        ("Pilot", "tool_result", "High"),
        ("Pilot", "message", "It is high."),
    ]
    assert transcript.steps[3]["saw"] == [{"first": 0, "last": 2}]
    assert transcript.instructions == {"Pilot": "Be brief."}


def test_words_said_twice_are_two_steps():
    transcript = Transcript()
    transcript.add_model_call("Pilot", [ASK], [ANSWER])
    transcript.add_model_call("Pilot", [ASK, ANSWER, ASK], [ANSWER])
    assert [step["content"] for step in transcript.steps] == ["Tide?", "It is high."] * 2


def test_the_next_agent_saw_what_the_last_one_said():
    transcript = Transcript()
    transcript.add_model_call("Pilot", [ASK], [ANSWER])
    transcript.add_model_call("Mate", [Message("user", ANSWER.text)], [Message("assistant", "Aye")])
    assert [step.get("saw") for step in transcript.steps[2:]] == [[{"first": 1, "last": 1}]]


def test_a_tools_own_record_is_not_repeated_by_the_next_prompt():
    transcript = Transcript()
    transcript.add_model_call("Pilot", [ASK], [CALL])
    transcript.add_tool_run("Pilot", Call("tide"), Result('{"value": "High"}'), duration=2)
    transcript.add_model_call("Pilot", [ASK, CALL, RESULT], [ANSWER])
    assert [step.get("parent") for step in transcript.steps] == [None, None, 1, None]


def test_an_equal_result_of_another_call_is_kept_though_the_prompt_has_no_history():
    transcript = Transcript()
    transcript.add_model_call("Pilot", [ASK], [CALL])
    transcript.add_model_call(
        "Pilot", [RESULT], [Message("assistant", calls=(Call("tide", id="c2"),))]
    )
    transcript.add_model_call(
        "Pilot", [Message("tool", results=(Result("High", id="c2"),))], [ANSWER]
    )
    assert [step.get("parent") for step in transcript.steps] == [None, None, 1, None, 3, None]


def test_as_one_step_a_call_keeps_new_input_and_gains_its_result():
    transcript = Transcript()
    transcript.add_model_call("Pilot", [SYSTEM, ASK], [CALL], one_step=True)
    transcript.add_model_call("Pilot", [SYSTEM, ASK, CALL, RESULT], [ANSWER], one_step=True)
    first, second = transcript.steps
    assert (first["model_input"], first["tool_calls"][0]["result"]) == ("[user]\nTide?", "High")
    assert (second.get("model_input"), second["saw"]) == (None, [{"first": 0, "last": 0}])
