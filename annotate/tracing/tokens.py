"""Tokens that can only send traces. They are kept apart from people's, so neither is the other."""

from django.db import transaction

from annotate.accounts import links
from annotate.projects import audit, members
from annotate.projects.models import Member, Topic
from annotate.refusals import Invalid, NotFound, Refusal
from annotate.tracing.models import SendingToken


class Unauthorized(Refusal):
    status = 401
    code = "unauthorized"


def create_token(by: Member, name: str) -> tuple[SendingToken, str]:
    secret, tokens = f"rst_{links.new_secret()}", by.project.sending_tokens
    with transaction.atomic():
        members.lock(by.project)
        if tokens.filter(name=name).exists():
            raise Invalid("name", f"A token is named {name}. Revoke it, or use another name.")
        token = tokens.create(
            name=name, prefix=secret[:8], digest=links.digest(secret), created_by=by.name
        )
        audit.record(Topic.SETTINGS, by.user, by.project, f"Created the sending token “{name}”.")
    return token, secret


def revoke_token(by: Member, token_id: int) -> SendingToken:
    with transaction.atomic():
        members.lock(by.project)
        token = by.project.sending_tokens.filter(pk=token_id).first()
        if token is None:
            raise NotFound("The project has no such token. It may be revoked already.")
        token.delete()
        text = f"Revoked the sending token “{token.name}”."
        audit.record(Topic.SETTINGS, by.user, by.project, text)
    return token


def token_in(authorization: str, slug: str) -> SendingToken:
    """The answer is the same whether or not the project exists."""
    scheme, _, secret = authorization.strip().partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthorized("Send a sending token in the header Authorization: Bearer TOKEN.")
    known = SendingToken.objects.filter(digest=links.digest(secret.strip()))
    token = known.select_related("project").first()
    if token is None or token.project.slug != slug:
        raise Unauthorized(
            "This is not a sending token of this project, or it has been revoked. "
            "An admin makes one under Import, Live traces. API tokens do not work here."
        )
    return token
