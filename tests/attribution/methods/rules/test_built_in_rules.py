"""Each rule fires on its definition, and holds its fire on what only looks like it."""

import random

import pytest

from attribution import load_logs, planted
from attribution.methods.rules.errors import error_in
from tests.attribution.methods.rules.stories import blamed, call, diagnose, result, say
from tests.real_data import REAL_DATA, needs_real_data

ASKED = [call("rates", pair="EURUSD"), result("rates", "Gateway timeout", "error")]
CODE = say("Coder", "```python\nprint(total)\n```")
CRASH = say("Computer_terminal", "exitcode: 1 (execution failed)\nCode output:\nNameError: total")
RAN = say("Computer_terminal", "exitcode: 0 (execution succeeded)\nCode output: 12")
YEN = [call("rates", pair="EURJPY"), result("rates", "160")]
NO_TOOL = "Error: unknown tool"
OTHER = [call("book", seat="aisle"), result("book", "Booked")]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([*ASKED, say("Worker", "The rate is fine."), *OTHER], [2]),
        ([*ASKED, say("Worker", "It failed, so I assume parity."), *OTHER], [2]),
        ([*ASKED, *ASKED], [0]),
        ([*ASKED, say("Worker", "Use parity.", "Payer"), *YEN], [2]),
        (
            [say("Lead", "Use taxi."), call("taxi"), result("taxi", NO_TOOL), *OTHER],
            [0],
        ),
        ([*ASKED, *YEN], []),
        ([*ASKED, say("Worker", "One moment.", "Payer"), ASKED[0], result("rates", "1.1")], []),
        ([CODE, CRASH, CODE, CRASH, say("Checker", "All is well.")], [0]),
        ([say("Lead", "Open it.", "WebSurfer"), say("WebSurfer", "404 Not Found"), CODE], [2]),
        ([call("sql"), result("sql", "SQL Error: no such table: fares"), *OTHER], [0]),
        ([say("main", "", tool_calls=[{"name": "sh", "result": "x: command not found"}])], [0]),
        ([*ASKED, call("rates", pair="EURUSD"), result("rates", "1.1")], []),
        ([*ASKED, call("bank", pair="EURUSD"), result("bank", "1.1")], []),
        ([*ASKED, say("Worker", "That failed. I will ask the bank."), *OTHER], []),
        ([*ASKED, say("Worker", "I could not get the rate.")], []),
        ([CODE, CRASH, CODE, RAN], []),
        ([call("read"), result("read", "A guide.\nValueError: is raised for bad input")], []),
        ([say("Teacher", "Error: a common word in logs."), say("Pupil", "I see.")], []),
    ],
)
def test_an_unhandled_error(steps, expected):
    assert blamed("Unhandled tool error", *steps) == expected


@pytest.mark.parametrize(
    ("output", "failed"),
    [
        ('{"error": "no seats"}', True),
        ("<returncode>2</returncode>", True),
        ("Traceback (most recent call last):\n  File x\nKeyError: 1", True),
        ('{"error": null, "seats": 3}', False),
        ('{"error": ""}', False),
        ("Errors: 0", False),
        ("Standard error: 0.42", False),
        ("Mean squared error: 12.5", False),
        ("Terror: a novel", False),
        ("exitcode: 0\nTraceback (most recent call last): was caught", False),
        ("404 people came", False),
    ],
)
def test_error_text(output, failed):
    assert bool(error_in(output)) == failed


def offers(times):
    rounds = ((f"Round {n}: I offer 50.", f"No, {90 - n}.") for n in range(times))
    return [each for a, b in rounds for each in (say("Buyer", a), say("Seller", b))]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (offers(4), [2]),
        ([call("search", q="ferry"), result("search", "Nothing")] * 4, [2]),
        ([say("A", f"Asking again (attempt {n} of 9)") for n in range(4)], [1]),
        (offers(3), []),
        ([say("A", f"Turn {n} of one") for n in range(5)], []),
        ([say("A", f"Try {8080 + n} as the port.") for n in range(5)], []),
        ([say("A", f"Try {n}:30.") for n in range(5)], []),
        ([each for n in range(5) for each in (call("scroll"), result("scroll", f"P{n}"))], []),
        ([each for n in range(5) for each in (call("go", to=n), result("go", "Done"))], []),
        ([say("Buyer", "OK, thanks.")] * 5, []),
        ([say("user", "Are you there?")] * 5, []),
        ([say(f"Voter{n}", "I vote for the ferry.") for n in range(5)], []),
    ],
)
def test_a_repeated_decision(steps, expected):
    assert blamed("Repeated decision", *steps) == expected


TASK = "Book a quiet hotel near the harbour with a budget of 1,500 USD. Then hire a car."


def brief(text):
    return say("Planner", text, "Booker")


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([brief("The budget is 900."), say("Booker", "My budget is 900.", "Payer")], [0]),
        ([brief("Spend up to 15,000 USD.")], [0]),
        ([say("Planner", "The budget is 5100."), say("Booker", "Right away.")], [0]),
        ([brief("Book a quiet hotel near the harbour."), say("Booker", "Booked one.")], [0]),
        ([call("fare"), result("fare", '{"fare": 420}'), brief("The fare is 240.")], [2]),
        ([call("fare"), result("fare", "Bus: $8, boat: $20.30"), brief("Pay $203.")], [2]),
        ([call("fare"), result("fare", "Boat: $41.25"), brief("Pay $47.25.")], [2]),
        ([call("fare"), result("fare", "Boat: $195"), brief("I can offer $125.")], []),
        ([brief("The budget is 1500.00 USD.")], []),
        ([brief("I can offer 1,200 USD.")], []),
        ([brief("Hire a car.")], []),
        ([brief("The budget is 1380 EUR.")], []),
        ([brief("Of the budget of 1,500 USD, keep a budget of 300 for meals.")], []),
        ([brief("The deposit comes to 320 USD.")], []),
        ([brief("Book a quiet hotel near the harbour."), call("find", "Booker", most=1500)], []),
        ([call("fare"), result("fare", "fare 41.96"), brief("The fare is 42.")], []),
    ],
)
def test_a_value_lost_in_a_hand_off(steps, expected):
    assert blamed("Value lost in a hand-off", *steps, task=TASK) == expected


NET = say("Analyst", "Here revenue means sales after refunds.")
LOAD = say("Packer", "The crate weighs 120 kg.")


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([NET, say("Writer", "By “revenue” I mean all money invoiced.")], [1]),
        ([LOAD, say("Shipper", "Quoting for 120 lb."), say("Payer", "Paid for 120 lb.")], [1]),
        ([NET, say("Writer", "Revenue refers to the sales less any refund.")], []),
        ([NET, say("Writer", "Correction: revenue means all money invoiced.")], []),
        ([say("A", "This means trouble."), say("B", "This means success.")], []),
        ([LOAD, say("Shipper", "Quoting for 120 kilograms, or 265 lb.")], []),
        ([LOAD, say("Shipper", "It goes 120 km.")], []),
        ([say("A", "The flight takes 2 hours."), say("B", "We stay 2 days.")], []),
    ],
)
def test_a_term_in_two_senses(steps, expected):
    assert blamed("One term in two senses", *steps) == expected


LOOKED = [call("search", q="port"), result("search", "Hirtshals has 0.4196 of 12,000 sailings.")]


@pytest.mark.parametrize(
    ("steps", "answer", "expected"),
    [
        ([*LOOKED, say("Worker", "I make it 731."), say("Lead", "So 731.")], "731", [2]),
        (
            [*LOOKED, say("Worker", "Bergen."), say("Lead", "FINAL ANSWER: Bergen")],
            None,
            [2],
        ),
        ([say("Worker", "The answer is 120.")], None, [0]),
        ([*LOOKED, say("Worker", "It is 120.")], "120", [2]),
        ([*LOOKED, say("Worker", "It is 12000.")], "12000", []),
        ([*LOOKED, say("Worker", "It is 42%.")], "42%", []),
        ([*LOOKED, say("Worker", "It is Hirtshals.")], "Hirtshals", []),
        ([*LOOKED, say("Worker", "Yes.")], "Yes", []),
        ([*LOOKED, say("Worker", "Unable to tell.")], "Unable to tell.", []),
        ([say("user", "I have 731."), say("Worker", "You have 731.")], "731", []),
    ],
)
def test_an_unsupported_answer(steps, answer, expected):
    assert blamed("Unsupported answer", *steps, answer=answer) == expected


def test_a_result_that_the_view_hides_is_not_taken_to_be_absent():
    calls = [{"name": "count", "result": "731"}]
    steps = [say("Worker", "Counting.", kind="tool_call", tool_calls=calls), say("Worker", "731")]
    assert blamed("Unsupported answer", *steps, answer="731", view="outputs") == []


def test_the_cause_ranks_above_the_loud_last_error_and_an_unsupported_answer_last():
    refused = result("pay", "Error: over the limit", "error")
    steps = [say("Lead", "Say 77."), brief("The budget is 5,100 USD."), call("pay"), refused]
    found = diagnose(*steps, task=TASK, answer="77")
    assert [each.step for each in found.steps] == [1, 2, 0]
    assert "1,500" in found.steps[0].reason and found.steps[0].check.standing == "unverified"


def test_a_scrap_is_not_quoted():
    (hit,) = diagnose(call("book"), result("book", "{}", "error"), say("Worker", "Booked.")).steps
    assert [each.text for each in hit.quotations] == ["Booked."]


def test_no_hit_is_an_answer_that_says_so():
    found = diagnose(say("Worker", "Hello."))
    assert (found.steps, found.failure) == ((), None) and "No rule fired" in found.notes[0]


def test_any_mixture_of_steps_gives_hits_in_the_log():
    pool = [
        *ASKED,
        CODE,
        CRASH,
        RAN,
        NET,
        LOAD,
        *LOOKED,
        *offers(1),
        brief("Budget 51, 120 lb"),
    ]
    pool += [say("x", "", kind="tool_result", parent=99), say("ß", "İ ٣٤ 1.2.3 \x00", "ß")]
    chance = random.Random(0)
    for _ in range(150):
        steps = chance.choices(pool, k=chance.randint(1, 25))
        found = diagnose(*steps, task=TASK, answer=chance.choice([None, "", "51", "ß", "1.2.3"]))
        numbers = [each.step for each in found.steps]
        assert len(set(numbers)) == len(numbers) and set(numbers) <= set(range(len(steps)))


def test_of_the_planted_hand_offs_the_distorted_ones_are_blamed_and_no_other():
    for log in planted.logs(each=5):
        (cause,) = log.references
        distorted = [cause.step] if cause.category == "Reasoning-Action Mismatch" else []
        assert blamed("Value lost in a hand-off", *log.steps, task=log.task) == distorted


@needs_real_data
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("folder", ["atif", "langsmith", "openai_messages", "swe_agent"])
def test_quotations_from_real_logs_are_in_them(folder):
    for log in load_logs(REAL_DATA / "logs" / folder):
        assert diagnose(*log.steps, task=log.task, answer=log.final_answer).failure is None
