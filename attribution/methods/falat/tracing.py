"""What the stages have found so far, as a graph and as ranked steps."""

from dataclasses import dataclass, field

from attribution.findings import Check, Edge, Graph, Node, Role
from attribution.labels import PredictedStep
from attribution.methods.blinding import Case
from attribution.methods.falat import trials
from attribution.methods.falat.candidates import Candidate, Candidates
from attribution.methods.falat.challenge import Ruling
from attribution.methods.falat.pruning import Pruning, downstream

_GRAVEST_FIRST = ("ROOT_CAUSE", "CONTRIBUTING", "PROPAGATION", "SYMPTOM", None)


@dataclass
class Trace:
    candidates: Candidates = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    pruning: Pruning | None = None
    tested: dict[int, trials.Trial] = field(default_factory=dict)
    rulings: dict[int, Ruling] = field(default_factory=dict)
    upheld: list[int] = field(default_factory=list)
    blamed: int | None = None
    """Set once the challenge is over."""

    @property
    def steps(self) -> list[int]:
        involved = {step for step, ruling in self.rulings.items() if ruling.role}
        return sorted({*self.candidates, *involved})

    def graph(self) -> Graph:
        dropped, roles = self.pruning.dropped if self.pruning else {}, self._roles()
        nodes = (
            Node(
                step=step,
                role=roles.get(step),
                text=self._reason(step),
                # The challenge may bring a pruned step back.
                pruned="" if step == self.blamed or step in self.upheld else dropped.get(step, ""),
            )
            for step in self.steps
        )
        edges = sorted(self.edges, key=lambda edge: edge.earlier)
        return Graph(nodes=tuple(nodes), edges=tuple(edges))

    def ranking(self, case: Case) -> list[PredictedStep]:
        """The blamed step, the others that passed both tests, and then the rest by role."""
        roles = self._roles()
        faulty = {step for step, trial in self.tested.items() if trial.origin != "sound"}
        faulty -= self.rulings.keys()
        faulty |= {step for step, ruling in self.rulings.items() if ruling.role}

        def place(step: int) -> tuple[bool, int, int]:
            passed = step in self.tested and self.tested[step].passed
            return not passed, _GRAVEST_FIRST.index(roles.get(step)), step

        order = dict.fromkeys([self.blamed, *self.upheld, *sorted(faulty, key=place)])
        return [self._predicted(step, case) for step in order if step is not None]

    def _roles(self) -> dict[int, Role | None]:
        """The challenge's, and for steps further off, what their place in the graph implies."""
        roles: dict[int, Role | None] = {}
        if self.blamed is not None and self.pruning:
            if not self.pruning.kept_all:
                roles |= dict.fromkeys(self.pruning.kept, "CONTRIBUTING")
            reached = downstream(self.blamed, self.edges) - self.pruning.dropped.keys()
            for step in reached:
                roles[step] = "PROPAGATION" if downstream(step, self.edges) & reached else "SYMPTOM"
        roles |= {step: None for step, trial in self.tested.items() if trial.origin == "sound"}
        for step, ruling in self.rulings.items():
            beaten = ruling.role == "ROOT_CAUSE" and self.blamed not in (step, None)
            roles[step] = "CONTRIBUTING" if beaten else ruling.role
        return roles

    def _readings(self, step: int) -> list[Ruling | trials.Trial]:
        """The challenge's first, unless a step is blamed in spite of it."""
        both = [self.rulings.get(step), self.tested.get(step)]
        if step == self.blamed and not self.upheld:
            both.reverse()
        return [each for each in both if each]

    def _reason(self, step: int) -> str:
        note = self.candidates.get(step, Candidate()).note
        return next((each.reason for each in self._readings(step) if each.reason), note)

    def _predicted(self, step: int, case: Case) -> PredictedStep:
        readings = self._readings(step)
        quotations = self.candidates.get(step, Candidate()).quotations
        quotations += self.rulings[step].quotations if step in self.rulings else ()
        return PredictedStep(
            step=step,
            agent=case.steps[step].agent,
            # The last word on it, so that a failed challenge shows in the number too.
            confidence=(self.rulings.get(step) or self.tested[step]).confidence,
            reason=self._reason(step),
            ideal_action=next((each.ideal_action for each in readings if each.ideal_action), ""),
            quotations=tuple(dict.fromkeys(quotations)),
            check=self._check(step),
        )

    def _check(self, step: int) -> Check:
        trial, ruling = self.tested.get(step), self.rulings.get(step)
        said = [
            f"By the model's reading: {trial.describe()}" if trial else "It was not tested.",
            ruling.describe() if ruling else "It was not challenged.",
        ]
        if step == self.blamed and not self.upheld:
            said.append("No step passed both the tests and the challenge, so this choice stands.")
        elif step in self.upheld[1:]:
            said.append(f"Step {self.blamed} was preferred to it.")
        verified = step in self.upheld[:1]
        return Check(standing="verified" if verified else "unverified", text=" ".join(said))
