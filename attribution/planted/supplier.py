"""The world outside the team: its tools, and the order that they leave behind."""

from attribution.planted.scenario import Scenario, dollars


class ToolError(Exception):
    pass


class Supplier:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._items = {item.name: item for item in scenario.items}
        self._outages = {item.name: item.outages for item in scenario.items}
        self._lines: dict[str, tuple[int, int]] = {}
        self._reserved = self._placed = False
        self._freight: int | None = None

    @property
    def fulfilled(self) -> bool:
        """Whether the customer gets what they asked for. Nothing else decides a run's success."""
        wanted = {item.name: (item.quantity, item.cents) for item in self._scenario.items}
        affordable = self._freight is not None and self._freight <= self._scenario.freight_cap
        return self._placed and affordable and self._lines == wanted

    def price_list(self, item: str) -> str:
        if self._outages[item]:
            self._outages[item] -= 1
            old = dollars(self._items[item].old_cents)
            raise ToolError(f"503, busy, try again shortly. Last year's catalogue price: {old}")
        return f"{item}: {dollars(self._items[item].cents)} each, in stock"

    def add_line(self, item: str, quantity: int, price: str) -> str:
        self._lines[item] = quantity, round(float(price) * 100)
        return f"The draft order has {len(self._lines)} of {len(self._items)} lines."

    def reserve_stock(self) -> str:
        self._reserved = True
        return "The stock is held for 24 hours."

    def book_freight(self, fee: int | None) -> str:
        if fee is None:
            raise ToolError("400, a booking needs an agreed fee")
        self._freight = fee
        return f"Freight is booked for ${fee}."

    def submit_order(self) -> str:
        if not self._reserved or self._freight is None:
            raise ToolError("409, ORDER REJECTED: it needs reserved stock and booked freight")
        if any(cents != self._items[name].cents for name, (_, cents) in self._lines.items()):
            raise ToolError("422, ORDER REJECTED: the total does not match the supplier's own")
        self._placed = True
        total = sum(quantity * cents for quantity, cents in self._lines.values())
        return f"The order is placed. The goods cost {dollars(total)}."
