"""Who may use each route. `test_every_route.py` holds the product to it."""

from tests.routes import accounts, agreement, gold, oversight, releases, screening, study

TABLES = (accounts, study, gold, agreement, screening, releases, oversight)
ROUTES = {name: route for table in TABLES for name, route in table.ROUTES.items()}
