from annotate.accounts import invitations, resets
from tests.installation import PASSWORD
from tests.routes.table import ADMINS, EVERYONE, SIGNED_IN, Route

# A suspended member is refused, and a stranger must send the fields of a new account.
JOINERS = SIGNED_IN - {"suspended"}
NEW_PASSWORD = {"password": "a different long one"}


def invited(study):
    [issued] = invitations.invite(study.admin.member, label="Eve")
    return {"invitation_id": issued.invitation.pk, "token": issued.secret}


def reset_link(study):
    return {"token": resets.issue(study.admin.member, study.bob.member)[0]}


def researchers_token(study):
    return {"token_id": study.researcher.user.tokens.get().pk}


ROUTES = {
    "login": Route({"GET": EVERYONE, "POST": EVERYONE, "PUT": EVERYONE}),
    "logout": Route({"POST": SIGNED_IN}),
    "password": Route({"GET": SIGNED_IN, "POST": SIGNED_IN, "PUT": SIGNED_IN}),
    "first-admin": Route({}),
    "account": Route({"GET": SIGNED_IN, "POST": SIGNED_IN}),
    "api-account": Route(
        {"GET": SIGNED_IN, "PUT": SIGNED_IN}, {"email": "a@example.org", "password": PASSWORD}
    ),
    "new-token": Route({"POST": SIGNED_IN}, {"name": "Laptop"}),
    "api-tokens": Route({"GET": SIGNED_IN, "POST": SIGNED_IN}, {"name": "Laptop"}),
    "revoke-token": Route({"POST": {"researcher"}}, values=researchers_token),
    "api-token": Route({"DELETE": {"researcher"}}, values=researchers_token),
    "reset": Route({"GET": EVERYONE, "POST": EVERYONE}, values=reset_link),
    "api-reset": Route({"POST": EVERYONE}, NEW_PASSWORD, values=reset_link),
    "reset-link": Route({"POST": ADMINS}),
    "api-reset-link": Route({"POST": ADMINS}),
    "invitations": Route({"GET": ADMINS, "POST": ADMINS}, values=invited),
    "api-invitations": Route({"GET": ADMINS, "POST": ADMINS}, {"label": "Fay"}, values=invited),
    "invitation": Route({"POST": ADMINS}, {"renew": ""}, values=invited),
    "api-invitation": Route({"DELETE": ADMINS}, values=invited),
    "api-renew": Route({"POST": ADMINS}, values=invited),
    "join": Route({"GET": EVERYONE, "POST": JOINERS | {"anonymous"}}, values=invited),
    "api-join": Route({"GET": EVERYONE, "POST": JOINERS}, values=invited),
    # Mail and single sign-on are off in the walk.
    "forgotten": Route({"GET": EVERYONE, "POST": EVERYONE}, {"name": "ann"}),
    "api-forgotten": Route({}, {"name": "ann"}),
    "sso": Route({}),
    "sso-callback": Route({}),
    "sso-connect": Route({}),
    "sso-disconnect": Route({"POST": SIGNED_IN}),
    "api-sso": Route({"DELETE": SIGNED_IN}),
}
