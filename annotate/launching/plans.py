"""What a run is to do: as someone asks for it, and as its record says."""

from dataclasses import dataclass
from typing import Literal

from django.db.models import QuerySet
from pydantic import JsonValue
from pydantic.fields import FieldInfo

from annotate.launching import catalogue, judges
from annotate.logs.models import Log
from annotate.logs.queries import log_of
from annotate.projects.models import Project
from annotate.projects.queries import offered_categories
from annotate.refusals import Conflict, Invalid, NotFound
from annotate.rules.queries import switched_on
from annotate.runs import bases
from annotate.runs.models import Run
from annotate.runs.services import known_split
from annotate.runs.variants import WEIGHTS_NAME
from attribution.llm import Model
from attribution.methods import METHODS, Method, Settings
from attribution.methods.settings import View
from attribution.values import Value

MOST_SAMPLES = 100
MOST_CHOSEN = 500
_RULES = "custom"

Which = Literal["all", "answered"]
WHICH: dict[Which, str] = {
    "all": "All logs",
    "answered": "Only those with an answer to score against",
}


class Wish(Value):
    """What a form or a request says."""

    method: str
    models: tuple[str, ...] = ()
    samples: int | None = None
    split: str = ""
    logs: Which = "all"
    against: str = ""
    temperature: float | None = None
    view: View = "full"
    show_expected_answer: bool = False
    only: tuple[int | str, ...] = ()
    """Logs, by row number or id, in place of `split` and `logs`. The run is then a diagnosis."""
    options: dict[str, JsonValue] = {}
    weights: str = ""
    """The name of a tuned judge."""


@dataclass(frozen=True)
class Recipe:
    method: Method
    models: tuple[Model, ...]
    settings: Settings

    @property
    def learns(self) -> bool:
        """Whether the run has to train its method first."""
        return self.method.needs_weights

    @property
    def takers(self) -> list[str]:
        """The models that take turns. A tuned judge with no other model takes them all."""
        own = [self.method.own_model] if self.method.own_model else []
        return [model.name for model in self.models or own]

    def model_for(self, number: int) -> Model | None:
        """They take turns, so that a log's first few samples are an ensemble too."""
        return self.models[number % len(self.models)] if self.models else None


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    samples: int
    """For each log and model."""
    split: str
    basis: bases.Basis
    which: Which
    only: tuple[int, ...] = ()
    judge: str = ""

    @property
    def samples_a_log(self) -> int:
        return self.samples * (len(self.recipe.models) or 1)

    def logs(self) -> QuerySet[Log]:
        if self.only:
            return self.basis.project.logs.filter(pk__in=self.only)
        if self.which == "answered":
            return self.basis.logs(self.split)
        return bases.logs_in(self.basis.project, self.split)


def plan_of(project: Project, wish: Wish) -> Plan:
    if (method := METHODS.get(wish.method)) is None:
        raise Invalid("method", f"The methods are: {', '.join(METHODS)}.")
    if wish.weights:
        method = judges.tuned(method, wish.weights)
    names = dict.fromkeys(wish.models) if method.takes_model else {}
    if method.needs_model and not names:
        offered = ", ".join(catalogue.offered())
        raise Invalid("models", f"Choose from: {offered}." if offered else catalogue.NO_MODELS)
    models = tuple(catalogue.connected(name, "models") for name in names)
    plan = Plan(
        Recipe(method, models, _settings(project, method, wish)),
        samples=(wish.samples or method.default_samples) if method.takes_model else 1,
        split="" if wish.only else known_split(project, wish.split),
        basis=bases.named(project, wish.against) if wish.against else bases.offered(project)[0],
        which=wish.logs,
        judge=wish.weights,
        only=_chosen(project, wish.only),
    )
    if not plan.logs().exists():
        raise Invalid("logs", "No log fits this choice, so there would be nothing to ask.")
    if plan.recipe.learns and not plan.basis.logs().exists():
        lack = f"There is nothing yet in {plan.basis.label} for the ranker to learn from."
        raise Invalid("against", f"{lack} Label some logs first, or use the rules.")
    return plan


def own_options(method: Method) -> dict[str, FieldInfo]:
    """Those that a wish may set."""
    return {name: field for name, field in method.options.model_fields.items() if name != _RULES}


def _settings(project: Project, method: Method, wish: Wish) -> Settings:
    """What concerns only a model is left out where there is none."""
    options = dict(wish.options)
    if _RULES in method.options.model_fields:
        if _RULES in options:
            raise Invalid("options", "A run uses the rules that the project has switched on.")
        options[_RULES] = [rule.model_dump(mode="json") for rule in switched_on(project)]
    settings = Settings(options=options)
    if method.takes_model:
        settings = Settings(
            view=wish.view,
            show_expected_answer=wish.show_expected_answer,
            temperature=wish.temperature,
            categories=tuple(offered_categories(project).values_list("name", flat=True)),
            options=options,
        )
    try:
        return method.checked(settings)
    except ValueError as error:
        raise Invalid("options", str(error)) from None


def _chosen(project: Project, keys: tuple[int | str, ...]) -> tuple[int, ...]:
    if len(keys) > MOST_CHOSEN:
        raise Invalid("only", f"Choose at most {MOST_CHOSEN} logs, or a whole split.")
    rows = set()
    for key in keys:
        try:
            log = log_of(project, key)
        except NotFound:
            raise Invalid("only", f"The project has no log {key!r}.") from None
        if log.synthetic:
            raise Invalid("only", f"The log {log.name} is synthetic, and only for screening.")
        if log.retired:
            raise Invalid("only", f"The log {log.name} is retired. Restore it first.")
        rows.add(log.pk)
    return tuple(sorted(rows))


def recipe_of(run: Run) -> Recipe:
    """As it was when the run began, or else a refusal."""
    method = METHODS.get(run.method)
    if method and WEIGHTS_NAME in run.settings:
        method = _as_tuned(run, method)
    if method is None or method.prompt_version != run.prompt_version:
        raise Conflict(
            f"The prompts of {run.method} have changed since this run began, so its samples "
            "would not be alike. Make a new run.",
            code="prompts_changed",
        )
    names = [n for n in run.launch.model_names if n in run.settings["context_tokens"]]
    if gone := [name for name in names if name not in catalogue.offered()]:
        raise Conflict(f"The operator no longer offers {gone[0]}.", code="no_model")
    chosen = {name: value for name, value in run.settings.items() if name in Settings.model_fields}
    return Recipe(method, tuple(_as_begun(run, name) for name in names), Settings(**chosen))


def _as_tuned(run: Run, untuned: Method) -> Method:
    name = run.settings[WEIGHTS_NAME]
    try:
        method = judges.tuned(untuned, name)
    except Invalid as refusal:
        raise Conflict(f"This run needs {name}. {refusal.message}", code="no_weights") from None
    if any(run.settings.get(key) != value for key, value in method.equipment.items()):
        raise Conflict(
            f"The weights of {name} have changed since this run began, so its samples would not "
            "be alike. Ask the operator to restore them, or make a new run.",
            code="weights_changed",
        )
    return method


def _as_begun(run: Run, name: str) -> Model:
    """Another context would cut the logs differently, so no stored reply would fit."""
    then, now = run.settings["context_tokens"][name], catalogue.connected(name).budget
    if now.context_tokens < then:
        raise Conflict(
            f"This run began with a context of {then:,} tokens, and {name} now has "
            f"{now.context_tokens:,}. Ask the operator to restore it, or make a new run.",
            code="context_shrank",
        )
    return catalogue.narrowed(name, then)
