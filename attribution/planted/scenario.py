"""What a run is asked, what its world is like, and which slip an agent will make."""

from dataclasses import dataclass
from random import Random
from typing import Literal, get_args

Fault = Literal["hand-off", "plan", "deadlock", "tool error"]
FAULTS: tuple[Fault, ...] = get_args(Fault)

_CUSTOMERS = {
    "the school lab": ("beakers", "pipettes", "goggles", "test tube racks", "thermometers"),
    "the harbour cafe": ("mugs", "aprons", "milk jugs", "serving trays", "tea strainers"),
    "the bicycle workshop": ("inner tubes", "brake cables", "chains", "bells", "tyre levers"),
    "the town library": ("bookends", "archive boxes", "desk lamps", "label rolls", "stools"),
    "the community garden": ("trowels", "seed trays", "watering cans", "canes", "kneeling pads"),
    "the youth hostel": ("pillows", "towels", "padlocks", "blankets", "coat hooks"),
}


@dataclass(frozen=True)
class Item:
    name: str
    quantity: int
    cents: int
    old_cents: int
    outages: int
    """How many look-ups of its price fail before one works."""


@dataclass(frozen=True)
class Scenario:
    """It is drawn without regard to the fault, so the task says nothing of it."""

    customer: str
    items: tuple[Item, ...]
    freight_cap: int
    carrier_floor: int
    stride: int
    """How far each side of the negotiation moves in a round."""
    rounds: int
    agenda: tuple[str, ...]
    """The items' names, "freight" and "plan", in the order in which they are seen to."""
    luck: int
    """Seeds the agents' wording and the details of a slip."""

    @property
    def task(self) -> str:
        *most, last = (f"{item.quantity} {item.name}" for item in self.items)
        return (
            f"Order {', '.join(most)} and {last} for {self.customer} at today's prices. "
            f"Freight may cost up to ${self.freight_cap}. Report what the goods cost."
        )

    @property
    def cents(self) -> int:
        return sum(item.quantity * item.cents for item in self.items)


def draw(random: Random) -> Scenario:
    customer = random.choice(list(_CUSTOMERS))
    names = random.sample(_CUSTOMERS[customer], random.randint(2, 4))
    outages = [1, *(random.choice((0, 0, 1)) for _ in names[1:])]
    random.shuffle(outages)
    agenda = [*names, "freight", "plan"]
    random.shuffle(agenda)
    floor = random.randrange(90, 240, 5)
    return Scenario(
        customer=customer,
        items=tuple(_item(random, *each) for each in zip(names, outages, strict=True)),
        freight_cap=floor + random.randrange(20, 60, 5),
        carrier_floor=floor,
        stride=random.choice((10, 15, 20)),
        rounds=random.randint(5, 7),
        agenda=tuple(agenda),
        luck=random.getrandbits(32),
    )


def dollars(cents: int) -> str:
    return f"${cents // 100}.{cents % 100:02}"


def _item(random: Random, name: str, outages: int) -> Item:
    tens, ones = random.sample(range(1, 10), 2)  # unlike, so that swapping them changes it
    cents = random.randrange(150, 2400, 5)
    return Item(name, 10 * tens + ones, cents, cents - random.randrange(15, 90, 5), outages)
