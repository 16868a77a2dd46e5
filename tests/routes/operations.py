"""Who may use the routes of the jobs page."""

ROUTES = {}
