"""Every method, by name."""

from attribution.methods.all_at_once import AllAtOnce
from attribution.methods.binary_search import BinarySearch
from attribution.methods.method import Method
from attribution.methods.sampling import Sampling
from attribution.methods.step_by_step import StepByStep

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        Sampling(),
        AllAtOnce(),
        StepByStep(),
        BinarySearch(),
    )
}
