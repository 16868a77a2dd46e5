"""A model judges the explanations of a run."""
