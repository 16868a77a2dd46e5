"""What a dataset says about itself: its makers' words, and facts from the study."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotate.gold import selection
from annotate.labeling.models import Annotation
from annotate.labeling.queries import votes
from annotate.logs.models import Log
from annotate.projects import audit, members
from annotate.projects.access import require_unarchived
from annotate.projects.models import Project, Screening, Topic, User
from annotate.projects.queries import offered_categories
from annotate.refusals import Invalid
from annotate.releases.models import Listing
from attribution.about import About, Credits, People, Study

NEEDED = ("creator", "licence", "url")
_ONE_LINE = ("title", *NEEDED)
_LONGEST_LINE = 500


def credits_of(project: Project) -> Credits:
    listing = Listing.objects.filter(project=project).first()
    return Credits(**listing.credits) if listing else Credits(title=project.name)


def lacking(credits: Credits) -> list[str]:
    return [name for name in NEEDED if not getattr(credits, name)]


def set_credits(project: Project, *, by: User | None, **changes: str) -> Credits:
    """Fields that are not given keep their values."""
    changes |= {name: _line(name, changes[name]) for name in _ONE_LINE if name in changes}
    if changes.get("title") == "":
        raise Invalid("title", "The dataset needs a title.")
    if changes.get("url") and not _is_web_address(changes["url"]):
        raise Invalid("url", "The URL must be a web address that starts with https://.")
    with transaction.atomic():
        members.lock(project)
        before = credits_of(project)
        credits = before.model_copy(update=changes)
        if credits != before:
            require_unarchived(project)
            Listing.objects.update_or_create(
                project=project, defaults={"credits": credits.model_dump()}
            )
            audit.record(Topic.SETTINGS, by, project, "Changed the dataset's credits.")
    return credits


@dataclass
class Work:
    """Totals over the annotations that are in a dataset."""

    people: set[str] = field(default_factory=set)
    seconds: float = 0
    timed: int = 0
    imported: int = 0

    def add(
        self, annotations: QuerySet[Annotation], only: Container[tuple[str, str]] | None = None
    ) -> None:
        """`only` holds the ids of logs, each with a pseudonym."""
        columns = ("log__name", "member__pseudonym", "active_seconds", "submission__imported")
        for log, who, seconds, imported in annotations.values_list(*columns).iterator():
            if only is None or (log, who) in only:
                self.people.add(who)
                self.seconds += seconds
                self.timed += seconds > 0
                self.imported += bool(imported)


def about(project: Project, logs: QuerySet[Log], min_annotators: int) -> About:
    """Of these logs, as they are today."""
    work = Work()
    work.add(votes().filter(log__in=logs))
    study = study_of(project, logs, min_annotators, work)
    return About(credits=credits_of(project), study=study, published=timezone.now().date())


def study_of(project: Project, logs: QuerySet[Log], min_annotators: int, work: Work) -> Study:
    authors = project.members.filter(pseudonym__in=work.people)
    screening = Counter(authors.values_list("screening", flat=True))
    contents = selection.contents(project, project.logs.all(), min_annotators, logs.count())
    return Study(
        annotators_per_log=project.annotators_per_log,
        min_annotators=min_annotators,
        people=People(unscreened=screening.pop(Screening.PENDING, 0), **screening),
        hours=work.seconds / 3600 if work.timed else None,
        timed_annotations=work.timed,
        imported_annotations=work.imported,
        guidelines=project.guidelines,
        guidelines_version=project.guidelines_version,
        categories=dict(offered_categories(project).values_list("name", "description")),
        left_out=contents.left_out,
        left_out_annotators={
            who: n for who, n in contents.left_out_annotators.items() if who not in work.people
        },
    )


def _line(name: str, text: str) -> str:
    if len(text) > _LONGEST_LINE:
        raise Invalid(name, f"The {name} has at most {_LONGEST_LINE} characters.")
    return " ".join(text.split())


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("https", "http") and bool(parts.hostname) and " " not in text
