"""Predictions that say why: one as a method would, and one as unruly as a file can be."""

from attribution.labels import Prediction
from attribution.logs import Log

HOSTILE = '"><script>alert(1)</script><img src=x>{{ 7|add:7 }}\x1b[2J\u202e'
ARABIC = "أخطأ الوكيل في قراءة السعر 20.30 ثم نقله إلى الكاتب."


def plain_log(steps=9, **fields):
    """The study's `a_log("one")`, for tests with no database."""
    turns = [{"agent": f"Agent{n % 2}", "content": f"Turn {n} of one"} for n in range(steps)]
    return Log(id="one", task="The task of one", steps=turns, **fields)


def quote(step, text):
    return {"step": step, "text": text, "found": True}


def edge(earlier, later, kind="follow_up", **more):
    return {"earlier": earlier, "later": later, "kind": kind, **more}


def reasoned(log="one", **more):
    """For `a_log`: a fault at step 2 that shows at step 7."""
    cause = {
        "step": 2,
        "confidence": 0.8,
        "reason": "It misread the price.",
        "ideal_action": "Read it again.",
        "quotations": [quote(2, f"Turn 2 of {log}"), quote(2, "NEVER SAID")],
        "check": {"standing": "verified", "text": "It held up."},
        "factors": [{"name": "early", "weight": 0.2}, {"name": "short", "weight": -0.5}],
    }
    roles = {2: "ROOT_CAUSE", 4: "PROPAGATION", 7: "SYMPTOM"}
    nodes = [{"step": step, "role": role} for step, role in roles.items()]
    fields = {
        "graph": {
            "nodes": [*nodes, {"step": 3, "pruned": "It was corrected."}],
            "edges": [edge(2, 4), edge(4, 7, "error_shift"), edge(2, 7), edge(7, None)],
        },
        "ballots": [
            {"voter": "judge", "step": 7, "confidence": 1, "uncounted": "It is no vote."},
            {"voter": "neutral", "step": 2, "confidence": 0.1},
            {"voter": "terse", "step": 7, "confidence": 0.25},
            {"voter": "quoting", "step": 2, "agent": "agent0 (thought)", "confidence": 0.2},
        ],
        "evidence": [{"stage": "digest", "steps": [0], "text": "It began well."}],
        "origin": {"method": "mine", "model": "a-model"},
        "usage": {"calls": 4, "input_tokens": 1200, "output_tokens": 34, "seconds": 2.5},
    }
    return Prediction(log=log, **{"steps": [cause]} | fields | more)


def unruly_log():
    names = [HOSTILE, "الباحث الرئيسي للأسعار", "W" * 200]
    texts = [HOSTILE, ARABIC, "x" * 3000, ""]
    steps = [{"agent": names[n % 3], "content": texts[n % 4]} for n in range(45)]
    return {"id": "<i>/" + "y" * 90, "task": ARABIC * 9, "final_answer": HOSTILE, "steps": steps}


def unruly():
    """Samples of `unruly_log`, with 40 nodes and much that is impossible."""
    log, texts = unruly_log()["id"], [HOSTILE, ARABIC, "z" * 600]
    kinds = ["follow_up", "error_shift", "correction", "untyped", "no_influence"]
    edges = [edge(n, n + 1, kinds[n % 5], text=texts[n % 3]) for n in range(40)]
    edges += [edge(n, n + 9, kinds[n % 3]) for n in range(0, 30, 2)]
    edges += [edge(5, 5), edge(9, 2), edge(-1, 3), edge(3, 99), edge(38, None)]
    nodes = [{"step": n, "text": texts[n % 3], "pruned": HOSTILE * (n == 20)} for n in range(40)]
    entries = [
        {
            "step": step,
            "agent": text,
            "category": text,
            "confidence": 7,
            "reason": text,
            "ideal_action": text,
            "quotations": [quote(0, HOSTILE), quote(1, ARABIC), quote(-4, text)],
            "check": {"standing": "replayed", "text": text, "tries": 1, "recoveries": 5},
            "factors": [{"name": text, "weight": 1e308}, {"name": "b", "weight": -1e308}],
        }
        for step, text in zip([1, 0, -1, 10**30, None, 2], texts * 2, strict=True)
    ]
    ballots = [
        {"voter": text, "step": step, "agent": text, "confidence": sure, "reason": text}
        for text, step, sure in zip(texts, [0, 99, 1], [0.5, 0.5, 1e308], strict=True)
    ]
    whole = Prediction(
        log=log,
        steps=entries,
        graph={"nodes": [*nodes, {"step": 2}, {"step": 400}], "edges": edges},
        ballots=ballots,
        evidence=[{"stage": text, "steps": [44, 45, -1], "text": text} for text in texts],
        notes=texts,
        origin={"method": HOSTILE, "model": "m" * 300},
    )
    return [whole, whole.model_copy(update={"sample": 1, "failure": HOSTILE})]
