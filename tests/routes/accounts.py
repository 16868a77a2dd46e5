from tests.routes.table import EVERYONE, SIGNED_IN, Route

ROUTES = {
    "login": Route({"GET": EVERYONE, "POST": EVERYONE, "PUT": EVERYONE}),
    "logout": Route({"POST": SIGNED_IN}),
    "password": Route({"GET": SIGNED_IN, "POST": SIGNED_IN, "PUT": SIGNED_IN}),
    "first-admin": Route({}),
}
