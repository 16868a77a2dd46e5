"""A project's own rules for the `rules` method."""
