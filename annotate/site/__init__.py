"""Settings, routes, the command line and the embedded server."""
