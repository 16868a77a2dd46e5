"""One try of one method on one log."""

import orjson

from attribution.labels import Origin, PredictedStep, Prediction, Usage
from attribution.llm import Model, ModelError
from attribution.llm.recording import Ledger, Recorded
from attribution.logs import Log
from attribution.methods.blinding import blind
from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry, Unanswered
from attribution.methods.method import Method
from attribution.methods.settings import Settings
from attribution.tasks import task_keys


class Unserved(ModelError):
    """An error that may be this log's fault. `prediction` is the failed sample, should it be."""

    def __init__(self, error: ModelError, prediction: Prediction) -> None:
        super().__init__(str(error), temporary=error.temporary, failure=error.failure)
        self.prediction = prediction


def run_sample(
    method: Method,
    log: Log,
    model: Model | None,
    *,
    settings: Settings,
    sample: int,
    ledger: Ledger,
) -> Prediction:
    """An unusable reply gives a failed prediction. ModelError and the ledger's errors pass.

    A stored reply is used again only for the same method, log, content and sample.
    """
    settings, model = method.checked(settings), _model_for(method, model)
    case = blind(log, settings)
    work = orjson.dumps([method.name, log.id, case.digest(), sample]).decode()
    recorded = Recorded(model, ledger, work) if model else None
    inquiry = Inquiry(case, settings, recorded, task_keys(log))
    steps: tuple[PredictedStep, ...] = ()
    failure = unserved = None
    try:
        steps = tuple(method.diagnose(inquiry))
    except Unanswered as unanswered:
        failure = unanswered.failure.value
    except ModelError as error:
        if error.failure is None:
            raise
        failure, unserved = error.failure.value, error
    if settings.show_expected_answer and case.expected_answer is None:
        inquiry.note("The log has no expected answer to show.")
    context = {"context_tokens": model.budget.context_tokens} if model else {}
    prediction = Prediction(
        log=log.id,
        sample=sample,
        steps=steps,
        failure=failure,
        notes=tuple(inquiry.notes),
        evidence=tuple(inquiry.evidence),
        ballots=tuple(inquiry.ballots),
        graph=inquiry.graph,
        origin=Origin(
            method=method.name,
            model=model.name if model else "",
            settings=settings.model_dump(mode="json") | context | method.equipment,
            prompt_version=method.prompt_version,
            saw_expected_answer=case.expected_answer is not None,
        ),
        usage=recorded.usage if recorded else Usage(),
    )
    if unserved:
        raise Unserved(unserved, prediction)
    return prediction


def estimate_sample(method: Method, log: Log, model: Model | None, settings: Settings) -> Estimate:
    settings = method.checked(settings)
    return method.estimate(Inquiry(blind(log, settings), settings, _model_for(method, model)))


def _model_for(method: Method, model: Model | None) -> Model | None:
    if method.needs_model and model is None:
        raise ValueError(f"{method.name} needs a model.")
    return model if method.needs_model else None
