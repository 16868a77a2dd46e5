"""Creating, setting up and deleting projects."""

from collections.abc import Iterable, Sequence

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from annotate.jobs.services import enqueue
from annotate.projects import audit, guidelines, members
from annotate.projects.access import require_unarchived
from annotate.projects.models import Category, Project, ProjectState, Role, Topic, User
from annotate.projects.presets import DEFAULT_PRESET, PRESETS, CategoryText
from annotate.projects.queries import find_project, may_create_projects
from annotate.refusals import Forbidden, Invalid
from attribution.logs import NAME_LENGTH

_STATES: dict[object, str] = {
    ProjectState.ACTIVE: "Resumed the project.",
    ProjectState.PAUSED: "Paused the project.",
    ProjectState.ARCHIVED: "Archived the project.",
}


def create_project(
    name: str, *, creator: User | None = None, preset: str = DEFAULT_PRESET, **options: object
) -> Project:
    """Without a creator it is the operator's, and only site admins can open it."""
    if creator and not may_create_projects(creator):
        raise Forbidden("Only an admin can create a project.")
    slug = slugify(name, allow_unicode=True)
    if not slug:
        raise Invalid("name", "A project's name needs a letter or a digit.")
    if max(len(slug), len(name)) > 60:
        raise Invalid("name", "A new project's name has at most 60 characters.")
    with transaction.atomic():
        try:
            project = Project.objects.create(slug=slug, name=name, **options)
        except IntegrityError:
            raise Invalid("name", f"The address /projects/{slug}/ is taken.") from None
        _set_categories(project, PRESETS[preset].texts())
        guidelines.keep_version(project)
        audit.record(Topic.SETTINGS, creator, project, "Created the project.")
        if creator:
            members.add_member(project, creator, Role.ADMIN, by=creator)
    return project


def find_or_create_project(name: str) -> Project:
    try:
        return find_project(name) or create_project(name)
    except Invalid:
        if project := find_project(name):  # another command has just created it
            return project
        raise


def update_project(
    project: Project,
    *,
    by: User | None,
    categories: Sequence[CategoryText] | None = None,
    guidelines_note: str = "",
    **options: object,
) -> None:
    with transaction.atomic():
        members.lock(project)
        current = Project.objects.get(pk=project.pk)
        changes = {name: new for name, new in options.items() if new != getattr(current, name)}
        if "state" not in changes and (changes or categories is not None):
            require_unarchived(current)
        for name, new in changes.items():
            if name != "guidelines":
                text = _STATES[new] if name == "state" else _change(current, name, new)
                audit.record(Topic.SETTINGS, by, current, text)
            setattr(current, name, new)
        current.save()
        if "annotators_per_log" in changes:
            enqueue("gold.catch_up", project_id=current.pk)
        if categories is not None:
            _set_categories(current, categories)
        if guidelines.keep_version(current, guidelines_note):
            text = f"Published version {current.guidelines_version} of the guidelines."
            audit.record(Topic.SETTINGS, by, current, text, guidelines_note)
    project.refresh_from_db()


def _change(project: Project, name: str, new: object) -> str:
    return f"Changed {name.replace('_', ' ')} from “{getattr(project, name)}” to “{new}”."


def delete_project(project: Project, name: str, *, by: User | None) -> None:
    """It is out of everyone's reach at once, and a job erases what it held."""
    if name.split() != project.name.split():
        raise Invalid("name", f"To delete the project, type its name: {project.name}")
    with transaction.atomic():
        members.lock(project)
        project.members.update(removed=True)
        # No name gives a slug with a space, and the old one is free again.
        Project.objects.filter(pk=project.pk).update(deleted=True, slug=f"deleted {project.pk}")
        audit.record(Topic.DELETIONS, by, project, "Deleted the project, with all that it held.")
        enqueue("oversight.erase_project", project_id=project.pk)


def add_categories(project: Project, names: Iterable[str]) -> list[str]:
    """Add those that the project has never had, and return them. Hold the lock."""
    known = set(project.categories.values_list("name", flat=True))
    new = [name for name in dict.fromkeys(names) if name and name not in known]
    Category.objects.bulk_create(
        Category(project=project, name=name, position=position)
        for position, name in enumerate(new, len(known))
    )
    if new:
        current = Project.objects.get(pk=project.pk)
        guidelines.keep_version(current, "A label sheet brought new categories.")
    return new


def _set_categories(project: Project, categories: Sequence[CategoryText]) -> None:
    # Retired, not deleted: a mark that was typed offline under an old name must still save.
    project.categories.update(retired=True)
    seen: set[str] = set()
    for position, (name, description) in enumerate(categories):
        if not 0 < len(name) <= NAME_LENGTH:
            raise Invalid(
                "categories", f"Category {position + 1} needs a name of 1 to 200 letters."
            )
        if name.casefold() in seen:
            raise Invalid("categories", f"“{name}” is listed twice.")
        seen.add(name.casefold())
        project.categories.update_or_create(
            name=name, defaults={"description": description, "position": position, "retired": False}
        )
