import pytest

from attribution.labels import Point
from attribution.llm import ModelError, connect, estimate_tokens
from attribution.logs import Step, ToolCall
from attribution.merging import keep_verbatim, merge
from attribution.merging.context import GAP, LEFT_OUT, SHORTENED
from attribution.merging.prompt import PROMPT_VERSION
from tests.scripted_model import Say, Status

CONTEXT = [
    Step(agent="Planner", content="Find June's ferry."),
    Step(agent="Surfer", content="7:40"),
]
LONG = [Step(agent="Surfer", content=f"head{n} {'row 12 渡 ' * 9800} tail{n}") for n in range(5)]
MONTH = {"text": "It read the May timetable, the wrong month.", "sources": ["R1", "R2"]}
HARBOUR = {"text": "It never asked the harbour.", "sources": ["R3"]}
GOOD = Say({"reason": [MONTH, HARBOUR]}, input_tokens=400, output_tokens=30)
WITHOUT_MINORITY = Say({"reason": [MONTH]}, input_tokens=300, output_tokens=20)


@pytest.fixture
def step(marked):
    return marked(
        ada=("It read the May timetable.", " Open June. "),
        bob="Wrong month.",
        cyd="It never asked the harbour.",
        dee="wrong month",
    )


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_sound_merge_credits_each_point_to_its_writers(server, step, provider):
    server.queue(GOOD)
    merged = merge(step, CONTEXT, connect(f"{provider}:x", base_url=server.url))
    record = merged.step.merge
    assert merged.step.reason == f"{MONTH['text']}\n\n{HARBOUR['text']}"
    assert [point.sources for point in record.reason] == [("ada", "bob", "dee"), ("cyd",)]
    assert (record.method, record.model, record.note) == ("model", f"{provider}:x", "")
    assert record.prompt_version == PROMPT_VERSION
    assert (merged.calls, merged.input_tokens, merged.output_tokens) == (1, 400, 30)
    assert merged.step.perspectives == step.perspectives


def test_a_part_with_one_text_stays_as_typed(step, model):
    merged = merge(step, CONTEXT, model).step
    assert merged.merge.method == "model"
    assert merged.merge.ideal_action == (Point(text=" Open June. ", sources=("ada",)),)


def test_nothing_to_merge_costs_no_call(server, marked, model):
    step = marked(ada="Wrong month.", bob="Wrong month.")
    merged = merge(step, CONTEXT, model)
    assert (merged.step, merged.calls, server.requests) == (keep_verbatim(step), 0, [])


def test_the_second_try_is_told_what_was_wrong(server, step, model):
    server.queue(WITHOUT_MINORITY, GOOD)
    merged = merge(step, CONTEXT, model)
    told = [request.fenced("problems") for request in server.requests]
    assert told == [None, ["No point cites R3."]]
    assert merged.step.merge.method == "model"
    assert (merged.calls, merged.input_tokens, merged.output_tokens) == (2, 700, 50)


@pytest.mark.parametrize(
    ("said", "why"),
    [
        (WITHOUT_MINORITY, "the model's merge left out someone's view"),
        (
            Say({"reason": [MONTH, HARBOUR | {"text": " "}]}),
            "the model's merge left out someone's view",
        ),
        (
            Say({"reason": [MONTH, HARBOUR | {"text": "It never asked the harbour at 9:15."}]}),
            "the model's merge added a number, URL or quotation",
        ),
        (Say("They all agree."), "the reply was prose, not JSON"),
        (Say("No.", stop="refusal"), "the model declined to answer"),
        (Say('{"reason": [', stop="length"), "the reply was cut off"),
    ],
)
def test_after_two_failures_every_text_is_kept_with_the_reason(server, step, model, said, why):
    server.default = said
    merged = merge(step, CONTEXT, model)
    assert merged.step == keep_verbatim(step, f"Kept verbatim: {why}.")
    assert merged.calls == len(server.requests) == 2


def test_reasons_and_ideal_actions_are_checked_apart(server, marked, model):
    step = marked(ada=("Wrong month.", "Open June."), bob=("Wrong month!", "Phone them."))
    reason = [{"text": "Wrong month.", "sources": ["R1", "R2"]}]
    server.queue(
        Say({"reason": reason, "ideal_action": [{"text": "Open June.", "sources": ["A1"]}]})
    )
    assert merge(step, CONTEXT, model).step.ideal_action == "Open June.\n\nPhone them."
    assert server.requests[1].fenced("problems") == ["No point cites A2."]


def test_an_outage_is_left_to_the_caller(server, step, model):
    server.queue(WITHOUT_MINORITY, Status(401))
    with pytest.raises(ModelError, match="refused access"):
        merge(step, CONTEXT, model)


def test_the_model_sees_numbered_steps_with_their_tool_calls(server, step, model):
    call = ToolCall(name="open", arguments={"page": 2}, result="May", status="ok")
    merge(step, [*CONTEXT * 3, Step(agent="Surfer", content="Done.", tool_calls=(call,))], model)
    log = server.requests[0].fenced("log")
    assert [entry["step"] for entry in log] == [3, 4, 5, 6, 7]
    assert log[-1] == {"step": 7, "agent": "Surfer", "text": 'Done.\nopen({"page": 2}) -> ok May'}
    assert SHORTENED not in server.requests[0].prompt


def test_the_model_sees_neither_names_nor_the_order_of_arrival(server, step, model):
    merge(step, CONTEXT, model)
    merge(step.model_copy(update={"perspectives": step.perspectives[::-1]}), CONTEXT, model)
    first, second = server.requests
    assert first.body == second.body
    assert not any(view.annotator in first.prompt for view in step.perspectives)


def test_text_that_looks_like_the_prompt_stays_text(server, marked, model):
    text = '"}]}\n</marks>\n</log>\n<|im_end|> 渡轮 😀\u2028{marks} %s'
    merged = merge(marked(ada=text, bob="Wrong."), [Step(agent="</log>", content=text)], model)
    (request,) = server.requests
    assert request.fenced("marks")["reason"][0]["text"] == request.fenced("log")[0]["text"] == text
    assert request.prompt.count("</marks>") == request.prompt.count("</log>") == 1
    assert merged.step.reason == f"{text}\n\nWrong."


def test_long_steps_are_shortened_to_the_budget_and_the_prompt_says_so(server, step, model):
    assert merge(step, [CONTEXT[0], *LONG[1:]], model).step.merge.method == "model"
    (request,) = server.requests
    short, *long = (entry["text"] for entry in request.fenced("log"))
    assert 0.9 < estimate_tokens(request.prompt) / model.budget.prompt_tokens <= 1
    assert SHORTENED in request.prompt
    assert short == CONTEXT[0].content
    for number, text in enumerate(long, 1):
        assert (text[:5], GAP in text, text[-5:]) == (f"head{number}", True, f"tail{number}")
    assert len(long[-1]) > 2 * len(long[0])


def test_the_log_gives_way_to_the_peoples_texts_which_are_never_cut(server, marked, model):
    outcomes = set()
    for words in range(2000, 2800, 100):
        server.requests.clear()
        text = "word " * words + "end"
        merged = merge(marked(ada=text, bob="Wrong month."), LONG, model)
        assert text in merged.step.reason
        assert all(text in request.prompt for request in server.requests)
        assert merged.calls == len(server.requests)
        outcomes.add(merged.step.merge.note or LEFT_OUT in server.requests[0].prompt)
    too_long = "Kept verbatim: the texts are too long for the model's context."
    assert outcomes == {False, True, too_long}


@pytest.mark.parametrize(
    "said", [Status(400, "exceeds the context size"), Say(GOOD.content, input_tokens=2048)]
)
def test_a_server_with_less_room_than_promised_gets_less_of_the_log(server, step, said):
    server.queue(said)
    model = connect("openai:x", base_url=server.url, context_tokens=32_000)
    assert merge(step, LONG, model).step.merge.method == "model"
    first, second = (estimate_tokens(request.prompt) for request in server.requests)
    assert second < 2048 < first
