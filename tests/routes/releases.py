from annotate.releases.models import SharedLink
from tests.releasing import CREDITS, freeze, share
from tests.routes.table import ADMINS, EVERYONE, SIGHTED, STAFF, Route


def two_releases(study):
    study.admin.call("PUT", f"members/{study.bob.member.pk}/left-out/", left_out=True)
    freeze(study, "v0", min_annotators=1)
    study.admin.call("PUT", f"members/{study.bob.member.pk}/left-out/", left_out=False)
    freeze(study, "v1", min_annotators=1)
    study.secret = share(study)["url"].split("/")[-2]


def parts(study):
    file = {"format": "jsonl", "kind": "jsonl"}
    return {"name": "v1", "token": study.secret, "link_id": SharedLink.objects.get().pk, **file}


def released(allowed, body=None, **options):
    return Route(allowed, body or {}, values=parts, plant=two_releases, **options)


CHANGED = ("SHEET-REASON", "MERGED-GOLD")
NEW = {"name": "v2", "min_annotators": 1}

ROUTES = {
    "exports": Route({"GET": STAFF, "POST": STAFF}, {"min_annotators": 1}),
    "export": Route({"GET": {"researcher"}}),
    "export-file": Route({"GET": {"researcher"}}, reveals={"GET": {"researcher"}}),
    "credits": Route({"GET": STAFF, "POST": STAFF}, {"title": "Ferries", **CREDITS}),
    "new-release": released({"GET": STAFF, "POST": STAFF}, NEW),
    "releases": released({"GET": STAFF}),
    "release-page": released({"GET": STAFF, "POST": STAFF}, {"reveal": ""}),
    "release-file": released({"GET": STAFF}, reveals={"GET": SIGHTED}),
    "release-checksums": released({"GET": STAFF}),
    "release-changes": released(
        {"GET": STAFF, "POST": STAFF},
        {"reveal": ""},
        reveals={"GET": SIGHTED, "POST": STAFF},
        shows=CHANGED,
    ),
    "share": released({"POST": ADMINS}, {"label": "Another"}),
    "revoke-share": released({"POST": ADMINS}),
    "shared": released({"GET": EVERYONE}),
    "shared-file": released({"GET": EVERYONE}, reveals={"GET": EVERYONE}),
    "shared-checksums": released({"GET": EVERYONE}),
    "api-exports": Route({"POST": SIGHTED}, {"min_annotators": 1}),
    "api-export": Route({"GET": {"researcher"}}),
    "api-export-file": Route({"GET": {"researcher"}}, reveals={"GET": {"researcher"}}),
    "api-credits": Route({"GET": STAFF, "PATCH": STAFF}, CREDITS),
    "api-readiness": Route({"GET": STAFF}),
    "api-releases": released({"GET": STAFF, "POST": STAFF}, NEW),
    "api-one-release": released({"GET": STAFF}),
    "api-release-files": released({"POST": STAFF}),
    "api-release-file": released(
        {"GET": SIGHTED, "POST": STAFF}, reveals={"GET": SIGHTED, "POST": STAFF}
    ),
    "api-release-checksums": released({"GET": STAFF}),
    "api-release-changes": released({"GET": STAFF}),
    "api-changed-logs": released(
        {"GET": SIGHTED, "POST": STAFF}, reveals={"GET": SIGHTED, "POST": STAFF}, shows=CHANGED
    ),
    "api-links": released({"GET": ADMINS, "POST": ADMINS}, {"label": "Another"}),
    "api-link": released({"DELETE": ADMINS}),
}
