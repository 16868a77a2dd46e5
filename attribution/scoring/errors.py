"""Why no score can be given."""


class ScoringError(ValueError):
    """Input that would give a wrong number. The message is fit to show to a user."""
