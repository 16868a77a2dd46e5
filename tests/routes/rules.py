"""Who may use the routes of rules."""

ROUTES = {}
