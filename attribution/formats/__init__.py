"""Reading logs, labels and predictions from files, and writing them in our format."""

from attribution.formats.problems import Problem
from attribution.formats.text import clean_text

__all__ = ["Problem", "clean_text"]
