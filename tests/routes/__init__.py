"""Who may use each route. `test_every_route.py` holds the product to it."""

from tests.routes import accounts, oversight, screening, study

ROUTES = accounts.ROUTES | study.ROUTES | screening.ROUTES | oversight.ROUTES
