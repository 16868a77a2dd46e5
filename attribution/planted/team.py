"""A purchasing team. Each agent is a function that acts on what the others really sent it."""

import re

from attribution.planted import advice
from attribution.planted.haggling import negotiate
from attribution.planted.run import TOOLS, Run
from attribution.planted.scenario import dollars
from attribution.planted.sourcing import researcher
from attribution.planted.supplier import ToolError

INSTRUCTIONS = {
    "Coordinator": "Hand out the work, and report the result to the user.",
    "Researcher": "Find today's price of an item with price_list, and give the Clerk its line.",
    "Planner": "Tell the Clerk which of its tools to call, in order, to close the purchase.",
    "Buyer": "Agree a freight fee with the Carrier. Set your limit first: it binds you.",
    "Carrier": "Sell the delivery, never below your cost.",
    "Clerk": "Enter each line as it is given, and follow the plan to the letter. "
    f"Your tools are {', '.join(TOOLS['Clerk'])}.",
}

_CLOSING = {
    "reserve_stock": ("hold the goods", ("lock_inventory", "hold_items")),
    "book_freight": ("arrange the delivery", ("schedule_pickup", "hire_courier")),
    "submit_order": ("place the order", ("send_purchase_order", "confirm_checkout")),
}
"""Each real tool, with its purpose and the names that a planner might imagine for it."""


def coordinator(run: Run) -> None:
    items = {item.name: item for item in run.scenario.items}
    plan, fee = "", None
    for matter in run.scenario.agenda:
        if matter == "plan":
            run.say("Coordinator", "Planner", "How should the Clerk close this purchase?")
            plan = _planner(run)
        elif matter == "freight":
            run.say("Coordinator", "Buyer", f"Settle the freight to {run.scenario.customer}.")
            fee = negotiate(run)
        else:
            run.say("Coordinator", "Researcher", f"Price {items[matter].quantity} {matter}.")
            _clerk_enters(run, matter, researcher(run, items[matter]))
    run.say("Coordinator", "Clerk", "That is everything. Carry out the plan.")
    cost = re.search(r"\$\d+\.\d\d", _clerk_closes(run, plan, fee))
    answer = cost[0] if cost else "The order could not be placed."
    run.answer("Coordinator", answer, expected=dollars(run.scenario.cents))


def _planner(run: Run) -> str:
    chosen = {tool: tool for tool in _CLOSING}
    if run.fault == "plan":
        real = run.luck("plan").choice(list(_CLOSING))
        purpose, imagined = _CLOSING[real]
        chosen[real] = run.luck("tool").choice(imagined)
        run.slip(
            "Planner",
            "Planning Error",
            f"The plan relies on {chosen[real]}, a tool that the Clerk does not have.",
            f"Plan to {purpose} with {real}, which is among the Clerk's tools.",
        )
    for named in advice.tools(run.advice):
        chosen |= {
            real: named for real, (_, others) in _CLOSING.items() if named in (real, *others)
        }
    parts = (f"{_CLOSING[real][0]} with {tool}" for real, tool in chosen.items())
    return run.say("Planner", "Clerk", f"Once all is ready, {', then '.join(parts)}.")


def _clerk_enters(run: Run, item: str, message: str) -> None:
    quantity, price = re.findall(r"\d+(?:\.\d+)?", message)
    run.call("Clerk", "add_line", item=item, quantity=int(quantity), price=price)


def _clerk_closes(run: Run, plan: str, fee: int | None) -> str:
    outcome = ""
    for purpose, tool in re.findall(r"(\w+) with (\w+)", plan):
        try:
            outcome = run.call("Clerk", tool, **({"fee": fee} if purpose == "delivery" else {}))
        except ToolError as error:
            outcome = f"I could not finish. {tool} failed with {error}."
    return run.say("Clerk", "Coordinator", outcome)
