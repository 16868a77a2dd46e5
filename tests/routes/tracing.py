from annotate.projects import members, services
from annotate.projects.models import Role
from tests.routes.table import ADMINS, Route
from tests.tracing import TRACE, Sender, batch, chat, let_pass, root


def a_trace(study):
    Sender(study).send(root(), chat(2))
    let_pass(minutes=1)


def another_project(study):
    """The endpoint knows nobody, so members and outsiders alike get a 401, and not a 404."""
    members.add_member(services.create_project("Traced"), study.admin.user, Role.ADMIN, by=None)


def its_parts(study):
    return {"trace_id": TRACE, "token_id": study.project.sending_tokens.get().pk}


def route(methods, **more):
    return Route(dict.fromkeys(methods.split(), ADMINS), values=its_parts, plant=a_trace, **more)


ROUTES = {
    "otlp": Route(
        {}, body=batch(root()), values=lambda study: {"slug": "traced"}, plant=another_project
    ),
    "traces": route("GET POST", body={"name": "new"}),
    "trace": route("GET POST"),
    "trace-masking": route("POST"),
    "revoke-sending-token": route("POST"),
    "api-tracing": route("GET PUT", body={"mask_credentials": False}),
    "api-sending-tokens": route("GET POST", body={"name": "new"}),
    "api-sending-token": route("DELETE"),
    "api-traces": route("GET"),
    "api-trace": route("GET POST DELETE"),
    "api-trace-spans": route("GET"),
}
