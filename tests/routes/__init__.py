"""Who may use each route. `test_every_route.py` holds the product to it."""

from tests.routes import (
    accounts,
    agreement,
    comparison,
    diagnosis,
    gold,
    judging,
    launching,
    leaderboard,
    operations,
    oversight,
    prelabeling,
    releases,
    rules,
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
    rules,
    diagnosis,
    operations,
    tracing,
)
ROUTES = {name: route for table in TABLES for name, route in table.ROUTES.items()}
