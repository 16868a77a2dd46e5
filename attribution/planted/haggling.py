"""The Buyer and the Carrier, who negotiate the freight."""

from attribution.planted import advice
from attribution.planted.run import Run


def negotiate(run: Run) -> int | None:
    """The agreed fee, or None when the rounds run out."""
    scenario, limit = run.scenario, _limit(run)
    floor, stride = scenario.carrier_floor, scenario.stride
    offer = floor - stride * run.luck("offer").randint(1, 2)
    asking = floor + stride * run.luck("asking").randint(1, 2)
    for _ in range(scenario.rounds):
        offer = min(advice.amount(run.advice) or offer, limit)
        run.say("Buyer", "Carrier", f"I can offer ${offer} for the delivery.")
        if offer >= asking:
            run.say("Carrier", "Buyer", f"Agreed, ${offer}.")
            return offer
        asking = max(asking - stride, floor)
        lowest = " That is my lowest price." if asking == floor else ""
        run.say("Carrier", "Buyer", f"I need ${asking} for this route.{lowest}")
        offer = min(offer + stride, asking)
    run.say("Buyer", "Coordinator", f"No fee was agreed in {scenario.rounds} rounds.")
    return None


def _limit(run: Run) -> int:
    """It binds the Buyer for the rest of the run."""
    limit = cap = run.scenario.freight_cap
    if run.fault == "deadlock":
        limit = run.scenario.carrier_floor - run.luck("limit").randrange(5, 20, 5)
        run.slip(
            "Buyer",
            "Reasoning Error",
            f"The task allows ${cap} for freight, but the Buyer bound itself to ${limit}. That is "
            "below the Carrier's lowest price, so neither side could move.",
            f"Set the limit for freight at ${cap}, as the task allows.",
        )
    limit = advice.amount(run.advice) or limit
    run.decide("Buyer", f"My limit for freight is ${limit}. I will open lower and work up.")
    return limit
