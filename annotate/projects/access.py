"""The only way from a request to a project, so that no handler can forget the check."""

from collections.abc import Callable
from enum import Enum
from functools import wraps
from typing import Any, Concatenate, ParamSpec, cast

from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.http import require_http_methods
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from annotate.projects.members import add_member
from annotate.projects.models import Member, Project, Role, User
from annotate.projects.queries import projects_of
from annotate.refusals import Conflict, Forbidden, NotFound
from attribution.formats import clean_text

Arguments = ParamSpec("Arguments")
Page = Callable[Concatenate[HttpRequest, Member, Arguments], HttpResponseBase]


class Needs(Enum):
    MEMBER = "any member"
    STAFF = "the project's admins, reviewers and researchers"
    REVIEWER = "the project's admins and reviewers"
    ADMIN = "the project's admins"


def signed_in(request: HttpRequest | Request) -> User:
    return cast(User, request.user)


def require(member: Member, needs: Needs) -> None:
    admitted = {
        Needs.MEMBER: True,
        Needs.STAFF: member.is_staff,
        Needs.REVIEWER: member.is_reviewer,
        Needs.ADMIN: member.is_admin,
    }
    if not admitted[needs]:
        require_active(member)
        raise Forbidden(f"This is for {needs.value}.")


def require_active(member: Member) -> None:
    if not member.active:
        raise Forbidden(
            "An admin has suspended you from this project. Your work is kept.", code="suspended"
        )


def require_unarchived(project: Project) -> None:
    if project.archived:
        raise Conflict("This project is archived, so it can only be read.", code="archived")


def membership(user: User, slug: str, needs: Needs) -> Member:
    """An outsider cannot tell a project that exists from one that does not."""
    slug = clean_text(slug)
    members = Member.objects.select_related("project").filter(user=user, removed=False)
    member = members.filter(project__slug=slug).first()
    if member is None:
        project = projects_of(user).filter(slug=slug).first() if user.is_superuser else None
        if project is None:
            raise NotFound("There is no such project, or you are not a member of it.")
        member = add_member(project, user, Role.ADMIN, by=user)
    require(member, needs)
    return member


def project_page(
    needs: Needs, methods: str = "GET", *, when_archived: bool = False
) -> Callable[[Page[Arguments]], Callable[..., HttpResponseBase]]:
    """Hands a view the caller's membership in place of the slug in its address.

    An archived project takes no POST, unless the view is for use `when_archived` too.
    """

    def decorate(view: Page[Arguments]) -> Callable[..., HttpResponseBase]:
        @require_http_methods(methods.split())
        @wraps(view)
        def page(request: HttpRequest, slug: str, *args: Any, **kwargs: Any) -> HttpResponseBase:
            member = membership(signed_in(request), slug, needs)
            if request.method not in SAFE_METHODS and not when_archived:
                require_unarchived(member.project)
            request.member = member  # type: ignore[attr-defined]  # for the navigation bar
            return view(request, member, *args, **kwargs)

        return page

    return decorate


class ProjectAPI(GenericAPIView[Any]):
    """A route under a project. It is for admins unless it says otherwise."""

    reading_needs = Needs.ADMIN
    writing_needs = Needs.ADMIN
    when_archived = False
    sends_files = False
    member: Member

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A file is sent whatever they accept.
        return super().perform_content_negotiation(request, force=force or self.sends_files)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        needs = self.reading_needs if request.method in SAFE_METHODS else self.writing_needs
        self.member = membership(signed_in(request), kwargs["slug"], needs)
        if request.method not in SAFE_METHODS and not self.when_archived:
            require_unarchived(self.member.project)


class StaffAPI(ProjectAPI):
    reading_needs = writing_needs = Needs.STAFF


class ReviewerAPI(ProjectAPI):
    reading_needs = writing_needs = Needs.REVIEWER
