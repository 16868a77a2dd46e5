"""Who may use each route. `test_every_route.py` holds the product to it."""

from tests.routes import (
    accounts,
    agreement,
    comparison,
    gold,
    judging,
    launching,
    leaderboard,
    oversight,
    prelabeling,
    releases,
    runs,
    screening,
    study,
    tracing,
)

TABLES = (
    accounts,
    study,
    gold,
    agreement,
    screening,
    releases,
    oversight,
    runs,
    launching,
    judging,
    leaderboard,
    comparison,
    prelabeling,
    tracing,
)
ROUTES = {name: route for table in TABLES for name, route in table.ROUTES.items()}
