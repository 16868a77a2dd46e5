"""What each method takes on one ordinary log, to choose a method by."""

from django.db.models import QuerySet

from annotate.launching import catalogue
from annotate.logs import storage
from annotate.logs.models import Log
from attribution.methods import METHODS, Estimate, Settings, estimate_sample


def of_a_middling_log(logs: QuerySet[Log]) -> dict[str, Estimate]:
    """For the methods with a model: at their defaults, with the first model on offer."""
    middle = logs.count() // 2
    rows = list(logs.order_by("step_count", "pk")[middle : middle + 1])
    if not rows or not catalogue.offered():
        return {}
    [log], model = storage.load(rows), catalogue.connected(catalogue.offered()[0])
    return {
        name: estimate_sample(method, log, model, Settings()) * method.default_samples
        for name, method in METHODS.items()
        if method.takes_model
    }
