"""A scripted judge."""

from tests.scripted_model import Say


def scoring(score, *, rationale="They agree.", input_tokens=None, **scores):
    """Gives this to every score that is asked for, but for those that are named."""

    def reply(request):
        asked = [*request.fenced("candidate"), "overall"]
        given = {name: scores.get(name, score) for name in asked}
        return Say({"rationale": rationale, **given}, input_tokens=input_tokens)

    return reply
