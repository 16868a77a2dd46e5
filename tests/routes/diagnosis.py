"""Who may use the routes of diagnosis."""

ROUTES = {}
