"""A model that plays the judge and each evaluator as it is told."""

from attribution.llm.recording import NoLedger
from attribution.methods import Settings, run_sample
from attribution.methods.agentlocate import AgentLocate
from tests.attribution.methods.cases import Direct

QUOTE = "Looked at the timetable"


def says(step, confidence=0.5, **fields):
    texts = {"reason": f"Fault in {step}.", "ideal_action": f"Mend {step}.", "quote": QUOTE}
    return {"step": step, "agent": f"Agent{step % 3}", "confidence": confidence, **texts, **fields}


def role(request):
    if "<hypothesis>" not in request.prompt:
        return "judge"
    first = next(iter(request.schema["properties"]))
    return {"reason": "neutral", "step": "terse", "quote": "quoting"}[first]


def panel(judge, neutral=None, terse=None, quoting=None, context=32_000):
    """An evaluator with no script agrees with the judge."""
    scripts = {"judge": judge, "neutral": neutral, "terse": terse, "quoting": quoting}

    def answer(request):
        script = scripts[role(request)] or judge
        script = script(request) if callable(script) else script
        if "decisive" in request.schema["properties"]:
            return script | {"decisive": request.fenced("question")["step"] == script["step"]}
        return script

    return Direct(answer, context=context)


def locate(log, model, method=None, **options):
    settings = Settings(options=options)
    method = method or AgentLocate()
    return run_sample(method, log, model, settings=settings, sample=0, ledger=NoLedger())
