"""Creating and setting up projects."""

from collections.abc import Iterable, Sequence

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from annotate.projects import members
from annotate.projects.models import Category, Project, Role, User
from annotate.projects.presets import DEFAULT_PRESET, PRESETS, CategoryText
from annotate.projects.queries import find_project, may_create_projects
from annotate.refusals import Forbidden, Invalid
from attribution.logs import NAME_LENGTH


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
        if creator:
            members.add_member(project, creator, Role.ADMIN)
    return project


def find_or_create_project(name: str) -> Project:
    try:
        return find_project(name) or create_project(name)
    except Invalid:
        if project := find_project(name):  # another command has just created it
            return project
        raise


def update_project(
    project: Project, *, categories: Sequence[CategoryText] | None = None, **options: object
) -> None:
    with transaction.atomic():
        members.lock(project)
        if options:
            Project.objects.filter(pk=project.pk).update(**options)
        if categories is not None:
            _set_categories(project, categories)
    project.refresh_from_db()


def add_categories(project: Project, names: Iterable[str]) -> list[str]:
    """Add those that the project has never had, and return them."""
    known = set(project.categories.values_list("name", flat=True))
    new = [name for name in dict.fromkeys(names) if name and name not in known]
    Category.objects.bulk_create(
        Category(project=project, name=name, position=position)
        for position, name in enumerate(new, len(known))
    )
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
