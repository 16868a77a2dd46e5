"""Making a run: asking the operator's models about a project's logs, within a budget."""
