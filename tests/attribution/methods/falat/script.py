"""A model that reads a log as a script says, whichever of FALAT's stages asks."""

from dataclasses import dataclass, field

from attribution.llm.recording import NoLedger
from attribution.methods import Settings, estimate_sample, run_sample
from attribution.methods.falat import Falat
from tests.attribution.methods.cases import Direct, shown
from tests.scripted_model import Say

STAGES = {
    "warning_signs": "prior",
    "overview": "digest",
    "suspects": "flat",
    "links": "typed",
    "dependent_steps": "untyped",
    "repair_recovers": "test",
    "role": "challenge",
}
PASSES = ("introduced", True)


def stage_of(request):
    """None for another method's request."""
    return next((STAGES[name] for name in request.schema["properties"] if name in STAGES), None)


@dataclass
class Script:
    """Also a `server.default`. An edge to None is one to the answer."""

    noted: dict = field(default_factory=dict)
    edges: dict = field(default_factory=dict)
    tests: dict = field(default_factory=dict)
    roles: dict = field(default_factory=dict)
    confidences: dict = field(default_factory=dict)
    quotes: dict = field(default_factory=dict)
    padding: str = ""
    instead: dict = field(default_factory=dict)
    """Whole replies, by stage or by stage and step."""

    def __call__(self, request):
        stage, question = stage_of(request), request.fenced("question") or {}
        step = question.get("step", None if stage == "prior" else shown(request)[0])
        reply = self.instead.get((stage, step), self.instead.get(stage))
        return Say(reply or getattr(self, f"_{stage}")(request, step))

    def _prior(self, request, step):
        return {"needs": f"NEEDS{self.padding}", "warning_signs": f"SIGNS{self.padding}"}

    def _suspects(self, request):
        return [{"step": n, "suspicion": self.noted[n]} for n in shown(request) if n in self.noted]

    def _flat(self, request, step):
        return {"suspects": self._suspects(request)}

    def _digest(self, request, step):
        notes = [
            each | {"note": f"NOTE {n}{self.padding}", "quote": self.quotes.get(n, "")}
            for each in self._suspects(request)
            for n in [each["step"]]
        ]
        return {"overview": f"OVERVIEW {shown(request)[-1]}{self.padding}", "notes": notes}

    def _typed(self, request, step):
        links = [
            {"step": n, "reason": f"LINK {n}", "kind": self.edges.get((step, n), "no_influence")}
            for n in request.fenced("question")["later"]
        ]
        kind = self.edges.get((step, None), "no_influence")
        return {"answer_reason": "ANSWER", "answer_kind": kind, "links": links}

    def _untyped(self, request, step):
        later = [n for n in request.fenced("question")["later"] if (step, n) in self.edges]
        return {
            "reason": "",
            "answer_depends": (step, None) in self.edges,
            "dependent_steps": later,
        }

    def _texts(self, stage, step):
        return {
            "reason": f"{stage} {step}{self.padding}",
            "ideal_action": f"MEND {step}",
            "confidence": self.confidences.get(step, 0.8),
        }

    def _test(self, request, step):
        origin, recovers = self.tests.get(step, ("inherited", False))
        return {"origin": origin, "repair_recovers": recovers, **self._texts("TEST", step)}

    def _challenge(self, request, step):
        role = {"role": self.roles.get(step, "NONE"), "quote": self.quotes.get(step, "")}
        return role | self._texts("RULING", step)


def leading_to(step, **more):
    plain = {
        "noted": {step: 0.5},
        "edges": {(step, None): "follow_up"},
        "tests": {step: PASSES},
        "roles": {step: "ROOT_CAUSE"},
    }
    return Script(**plain | more)


class Run:
    """One sample, which must keep within its estimate."""

    def __init__(self, log, script, context=32_000, settings=None, **options):
        model = Direct(script, context=context)
        chosen = Settings(options=options, **settings or {})
        self.estimate = estimate_sample(Falat(), log, model, chosen)
        assert model.requests == []
        made = run_sample(Falat(), log, model, settings=chosen, sample=0, ledger=NoLedger())
        assert made.usage.calls <= self.estimate.most_calls
        assert made.usage.input_tokens <= self.estimate.most_input_tokens
        self.prediction, self.requests, self.notes = made, model.requests, made.notes
        self.steps = [each.step for each in made.steps]
        nodes, edges = (made.graph.nodes, made.graph.edges) if made.graph else ((), ())
        self.nodes = [node.step for node in nodes]
        self.roles = {node.step: node.role for node in nodes if node.role}
        self.pruned = {node.step: node.pruned for node in nodes if node.pruned}
        self.edges = {(edge.earlier, edge.later): edge.kind for edge in edges}
        assert len(self.edges) == len(edges)
        assert {end for pair in self.edges for end in pair} <= {*self.nodes, None}

    @property
    def top(self):
        first = self.prediction.steps[0]
        return first.step, first.check.standing

    def asked(self, stage):
        return [request for request in self.requests if stage_of(request) == stage]

    def about(self, stage):
        return [request.fenced("question")["step"] for request in self.asked(stage)]

    def found(self, stage):
        return [(each.steps, each.text) for each in self.prediction.evidence if each.stage == stage]
