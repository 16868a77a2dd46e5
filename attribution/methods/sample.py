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
    given, own = (
        Recorded(each, ledger, work) if each else None for each in (model, method.own_model)
    )
    inquiry = Inquiry(case, settings, given, task_keys(log), own, log.id)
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
    named = model or method.own_model
    context = {"context_tokens": named.budget.context_tokens} if named else {}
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
            model=named.name if named else "",
            settings=settings.model_dump(mode="json") | context | method.equipment,
            prompt_version=method.prompt_version,
            saw_expected_answer=case.expected_answer is not None,
        ),
        usage=sum((each.usage for each in (given, own) if each), Usage()),
    )
    if unserved:
        raise Unserved(unserved, prediction)
    return prediction


def estimate_sample(method: Method, log: Log, model: Model | None, settings: Settings) -> Estimate:
    settings, model = method.checked(settings), _model_for(method, model)
    case = blind(log, settings)
    return method.estimate(Inquiry(case, settings, model, task_keys(log), method.own_model))


def _model_for(method: Method, model: Model | None) -> Model | None:
    if method.needs_model and model is None:
        raise ValueError(f"{method.name} needs a model.")
    return model if method.takes_model else None
