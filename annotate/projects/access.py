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
from annotate.refusals import Forbidden, NotFound
from attribution.formats import clean_text

Arguments = ParamSpec("Arguments")
Page = Callable[Concatenate[HttpRequest, Member, Arguments], HttpResponseBase]


class Needs(Enum):
    MEMBER = "any member"
    STAFF = "the project's admins, reviewers and researchers"
    ADMIN = "the project's admins"


def signed_in(request: HttpRequest | Request) -> User:
    return cast(User, request.user)


def require(member: Member, needs: Needs) -> None:
    if not {Needs.MEMBER: True, Needs.STAFF: member.is_staff, Needs.ADMIN: member.is_admin}[needs]:
        raise Forbidden(f"This is for {needs.value}.")


def membership(user: User, slug: str, needs: Needs) -> Member:
    """An outsider cannot tell a project that exists from one that does not."""
    slug = clean_text(slug)
    members = Member.objects.select_related("project").filter(user=user, removed=False)
    member = members.filter(project__slug=slug).first()
    if member is None:
        project = Project.objects.filter(slug=slug).first() if user.is_superuser else None
        if project is None:
            raise NotFound("There is no such project, or you are not a member of it.")
        member = add_member(project, user, Role.ADMIN)
    require(member, needs)
    return member


def project_page(
    needs: Needs, methods: str = "GET"
) -> Callable[[Page[Arguments]], Callable[..., HttpResponseBase]]:
    """Hands a view the caller's membership in place of the slug in its address."""

    def decorate(view: Page[Arguments]) -> Callable[..., HttpResponseBase]:
        @require_http_methods(methods.split())
        @wraps(view)
        def page(request: HttpRequest, slug: str, *args: Any, **kwargs: Any) -> HttpResponseBase:
            member = membership(signed_in(request), slug, needs)
            request.member = member  # type: ignore[attr-defined]  # for the navigation bar
            return view(request, member, *args, **kwargs)

        return page

    return decorate


class ProjectAPI(GenericAPIView[Any]):
    """A route under a project. It is for admins unless it says otherwise."""

    reading_needs = Needs.ADMIN
    writing_needs = Needs.ADMIN
    member: Member

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        needs = self.reading_needs if request.method in SAFE_METHODS else self.writing_needs
        self.member = membership(signed_in(request), kwargs["slug"], needs)
