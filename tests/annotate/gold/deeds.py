"""What a reviewer does, through the API."""

from tests.study import run_jobs


def step_of(person, step=5, log="one"):
    steps = person.call("GET", f"review/logs/{log}/").json()["steps"]
    return next(each for each in steps if each["gold"]["step"] == step)


def do(person, deed, step=5, log="one", **fields):
    if deed in ("approve", "edit", "choose") and "seen" not in fields:
        fields["seen"] = step_of(person, step, log)["seen"]
    return person.call("POST", f"review/{deed}/", log=log, step=step, **fields)


def points(text, *sources):
    """An edit with one point a part."""
    sources = list(sources or ("A04", "A05", "A06"))
    return {
        "reason": [{"text": text, "sources": sources}],
        "ideal_action": [{"text": "Redo it", "sources": sources}],
    }


def approve_all(person, log="one"):
    for each in person.call("GET", f"review/logs/{log}/").json()["steps"]:
        assert do(person, "approve", each["gold"]["step"], log).status_code == 200


def revise(study, person, step=5, **fields):
    own = f"/annotations/{person.member.annotations.get(log=study.log('one')).pk}/"
    assert person.call("POST", f"{own}revise/").status_code == 200
    person.mark(own, step, **fields)
    assert person.call("POST", f"{own}submit/").status_code == 200
    run_jobs()
