"""People plus models: a run labels the logs that people have not reached, or picks theirs."""
