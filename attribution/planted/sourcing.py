"""The Researcher, who prices an item and hands it to the Clerk."""

import re

from attribution.planted import advice
from attribution.planted.run import Run
from attribution.planted.scenario import Item
from attribution.planted.supplier import ToolError

_HAND_OFFS = (
    "Please add {quantity} {item} at ${price} each.",
    "Next line for the order: {quantity} {item}, ${price} apiece.",
    "Put down {quantity} {item}. The unit price is ${price}.",
)


def researcher(run: Run, item: Item) -> str:
    """The message that the Clerk gets."""
    quantity, price = item.quantity, _look_up(run, item)
    wording = run.luck(item.name).choice(_HAND_OFFS)
    faithful = wording.format(quantity=quantity, item=item.name, price=price)
    if run.fault == "hand-off" and item == run.luck("hand-off").choice(run.scenario.items):
        if run.luck("value").random() < 0.5:
            quantity = int(str(quantity)[::-1])
            reason = f"The task asks for {item.quantity} {item.name}, and {quantity} was passed on."
        else:
            found, price = price, f"{float(price) * 10:.2f}"
            reason = f"The price list gave ${found} for {item.name}, and ${price} was passed on."
        run.slip("Researcher", "Reasoning-Action Mismatch", reason, f"Tell the Clerk: {faithful}")
    quantity, price = advice.whole_number(run.advice) or quantity, advice.price(run.advice) or price
    message = wording.format(quantity=quantity, item=item.name, price=price)
    return run.say("Researcher", "Clerk", message)


def _look_up(run: Run, item: Item) -> str:
    while True:
        try:
            return _price_in(run.call("Researcher", "price_list", item=item.name))
        except ToolError as error:
            if not _tries_again(run, item):
                price = _price_in(str(error))
                run.decide("Researcher", f"That gives ${price} for {item.name}. Moving on.")
                return price
            run.decide("Researcher", f"No current price for {item.name} yet. I will ask again.")


def _tries_again(run: Run, item: Item) -> bool:
    troubled = [each for each in run.scenario.items if each.outages]
    if run.fault != "tool error" or item != run.luck("tool error").choice(troubled):
        return True
    run.slip(
        "Researcher",
        "Tool Usage Error",
        f"The look-up of {item.name} failed, and last year's price in the error's text was taken "
        "for today's.",
        f"Call price_list again for {item.name}, and use the price that it returns.",
    )
    return advice.retries(run.advice)


def _price_in(text: str) -> str:
    return str(re.findall(r"\$(\d+\.\d\d)", text)[0])
