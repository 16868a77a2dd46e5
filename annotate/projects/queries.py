from django.db.models import QuerySet
from django.utils.text import slugify

from annotate.projects.models import Category, Member, Project, User
from annotate.refusals import NotFound


def projects_of(user: User) -> QuerySet[Project]:
    projects = Project.objects.filter(deleted=False).order_by("name", "pk")
    if user.is_superuser:
        return projects
    return projects.filter(members__user=user, members__removed=False)


def may_create_projects(user: User) -> bool:
    return user.is_superuser or any(member.is_admin for member in user.memberships.all())


def find_project(name: str) -> Project | None:
    return Project.objects.filter(slug=slugify(name, allow_unicode=True)).first()


def named_project(name: str) -> Project:
    """For the operator, who may know of every project."""
    if project := find_project(name):
        return project
    slugs = Project.objects.filter(deleted=False).order_by("slug").values_list("slug", flat=True)
    known = ", ".join(slugs)
    hint = f"The projects are: {known}." if known else "Importing logs creates one."
    raise NotFound(f"There is no project {name!r}. {hint}")


def offered_categories(project: Project) -> QuerySet[Category]:
    return project.categories.filter(retired=False)


def member_of(project: Project, member_id: int) -> Member:
    if member := project.members.filter(pk=member_id).first():
        return member
    raise NotFound("The project has no such member.")
