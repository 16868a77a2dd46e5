"""What a log's samples say and why, as one value for a page, a file and a terminal."""

from attribution.diagnosis.whole import Diagnosis, diagnosis_of

__all__ = ["Diagnosis", "diagnosis_of"]
