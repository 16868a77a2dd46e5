"""Who gets a release's files: staff, through `blindness`, and whoever has a shared link."""

from django.db import transaction
from django.db.models import Q, QuerySet

from annotate.accounts import links
from annotate.jobs.services import enqueue
from annotate.labeling import blindness
from annotate.logs import filing
from annotate.logs.queries import wanting_labels
from annotate.projects import audit, members
from annotate.projects.models import Member, Topic, User
from annotate.refusals import Invalid, NotFound
from annotate.releases import files, writing
from annotate.releases.models import Release, ReleaseFile, SharedLink

_LONGEST_LABEL = 100


def download(
    member: Member, release: Release, format: str, *, confirmed: bool = False
) -> ReleaseFile:
    file = _stored(release, format)
    blindness.reveal(member, files.logs_of(release), confirmed=confirmed)
    record_download(file, member.user)
    return file


def _stored(release: Release, format: str) -> ReleaseFile:
    """Nobody loses their blindness to, or is recorded for, a download that cannot be had."""
    file = files.file_of(release, format)
    filing.require(file.path)
    return file


def ask_for_missing(release: Release) -> None:
    files.require_frozen(release)
    missing = [writing.available(format) for format in files.missing_formats(release)]
    with transaction.atomic():
        members.lock(release.project)
        release.refresh_from_db()
        if missing and (release.job is None or release.job.finished):
            release.job = enqueue("releases.complete", release_id=release.pk)
            release.save(update_fields=["job"])


def share(by: Member, release: Release, label: str) -> tuple[SharedLink, str]:
    """The link's secret, which cannot be shown again."""
    label = " ".join(label.split())
    if not 0 < len(label) <= _LONGEST_LABEL:
        raise Invalid("label", f"Say whom the link is for, in 1 to {_LONGEST_LABEL} characters.")
    files.require_frozen(release)
    secret = links.new_secret()
    with transaction.atomic():
        members.lock(by.project)
        if release.links.filter(label=label, revoked=False).exists():
            raise Invalid("label", f"There is a link for {label}. Revoke it, or use another label.")
        link = release.links.create(label=label, digest=links.digest(secret))
        text = f"Shared the release {release.name} by a link for {label}."
        audit.record(Topic.DOWNLOADS, by.user, by.project, text)
    return link, secret


def revoke(by: Member, release: Release, link_id: int) -> None:
    link = release.links.filter(pk=link_id).first()
    if link is None:
        raise NotFound("The release has no such link.")
    with transaction.atomic():
        if release.links.filter(pk=link.pk, revoked=False).update(revoked=True):
            text = f"Revoked the link to {release.name} for {link.label}."
            audit.record(Topic.DOWNLOADS, by.user, by.project, text)


def still_open(release: Release) -> int:
    """How many of its logs someone could yet be given, and could first look up by a link."""
    screening = Q(screening_key__isnull=False)
    return files.logs_of(release).filter(wanting_labels(release.project) | screening).count()


def find_link(secret: str) -> SharedLink:
    live = SharedLink.objects.filter(revoked=False, release__project__deleted=False)
    if link := live.select_related("release__project").filter(digest=links.digest(secret)).first():
        return link
    raise NotFound("This link is not valid. It may be cut short, or have been revoked.")


def membership_of(link: SharedLink, user_id: int | None) -> QuerySet[Member]:
    return link.release.project.members.filter(user__isnull=False, user=user_id)


def download_by_link(link: SharedLink, format: str, user_id: int | None) -> ReleaseFile:
    """We cannot know who holds a link, but a member who is signed in is no longer blind."""
    file = _stored(link.release, format)
    member = membership_of(link, user_id).first()
    if member:
        blindness.require_not_on_trial(member, files.logs_of(link.release))
        blindness.expose(member, files.logs_of(link.release))
    by = member.user if member else "(by a link)"
    record_download(file, by, f", by the link for {link.label}")
    return file


def record_download(file: ReleaseFile, by: User | str | None, how: str = "") -> None:
    text = f"Downloaded the release {file.release.name}, as {file.format}{how}."
    audit.record(Topic.DOWNLOADS, by, file.release.project, text)
