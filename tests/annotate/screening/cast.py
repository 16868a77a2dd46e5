"""Takes people through screening, by the API."""

from annotate.screening.questions import DEFAULT_QUESTIONS

GRADES = {"correctness": 4, "consistency": 3, "explanation": 5}


def ok(reply):
    assert reply.status_code < 300, reply.content
    return reply.json()


def refusal(reply):
    return reply.status_code, reply.json()["code"]


def about(person):
    return f"screening/candidates/{person.member.pk}/"


def own(person):
    return ok(person.call("GET", "my-screening/"))


def write_key(by, log, *steps, **options):
    steps = [{"step": step, "reason": f"KEY-REASON {step}"} for step in steps]
    return by.call("PUT", f"screening/keys/{log}/", steps=steps, **options)


def add_screening_logs(study, *names):
    study.add_logs(*names)
    for name in names:
        ok(write_key(study.reviewer, name, 1, 5))


def answer_all(person, text="PEER-ANSWER"):
    ok(person.call("POST", "my-screening/interview/"))
    for number in range(1, len(DEFAULT_QUESTIONS) + 1):
        ok(person.call("PUT", f"my-screening/interview/answers/{number}/", text=text))


def submit_interview(person):
    answer_all(person)
    ok(person.call("POST", "my-screening/interview/submit/"))


def decide_interview(by, person, result="passed", **fields):
    fields = {"score": 4, "note": "Thank you"} | fields
    return by.call("POST", f"{about(person)}interview/decision/", result=result, **fields)


def clear_round_one(study, person):
    ok(study.admin.call("POST", f"{about(person)}waivers/", round="interview", reason="Known"))


def start_trial(person):
    """The trial's address for reviewers, and those of its annotations."""
    trial = ok(person.call("POST", "my-screening/trials/"))["trials"][-1]
    drafts = [f"/annotations/{log['annotation']}/" for log in trial["logs"]]
    return f"screening/trials/{trial['id']}/", drafts


def label(person, draft, *steps):
    for step in steps:
        ok(person.mark(draft, step, reason="TRIAL-REASON"))
    ok(person.call("POST", f"{draft}submit/"))


def finish_trial(person, steps=(1, 3, 8)):
    trial, drafts = start_trial(person)
    for draft in drafts:
        label(person, draft, *steps)
    return trial


def decide_trial(by, trial, result="passed", **fields):
    fields = GRADES | {"feedback": "Well argued"} | fields
    return by.call("POST", f"{trial}decision/", result=result, **fields)


def trail(study, topic="screening"):
    events = study.project.events.filter(topic=topic).exclude(actor="").order_by("pk")
    return [(event.actor, event.text, event.note) for event in events]
