"""Why a run blames the steps of a log."""
