from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts import invitations, joining
from annotate.accounts import serializers as shapes
from annotate.accounts.models import Invitation
from annotate.projects.access import ProjectAPI, signed_in
from annotate.refusals import Refusal


class Invitations(ProjectAPI, ListAPIView[Any]):
    """The project's invitations, newest first."""

    when_archived = True
    serializer_class = shapes.InvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations.of_project(self.member.project)

    @extend_schema(
        request=shapes.NewInvitations, responses={201: shapes.IssuedInvitationsSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Make a link for each address, and email it if mail is set up."""
        issued = invitations.invite(self.member, **shapes.NewInvitations.parse(request.data))
        made = shapes.IssuedInvitationsSerializer({"issued": issued}, context={"request": request})
        return Response(made.data, status=201)


class OneInvitation(ProjectAPI):
    when_archived = True

    @extend_schema(responses={200: shapes.InvitationSerializer})
    def delete(self, request: Request, slug: str, invitation_id: int) -> Response:
        """Revoke an invitation. It stays in the list."""
        revoked = invitations.revoke(self.member, invitation_id)
        return Response(shapes.InvitationSerializer(revoked).data)


class Renew(ProjectAPI):
    when_archived = True

    @extend_schema(request=None, responses=shapes.IssuedInvitationSerializer)
    def post(self, request: Request, slug: str, invitation_id: int) -> Response:
        """Make a new link. The old one stops working."""
        issued = invitations.renew(self.member, invitation_id)
        made = shapes.IssuedInvitationSerializer(issued, context={"request": request})
        return Response(made.data)


class Join(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=shapes.OfferSerializer)
    def get(self, request: Request, token: str) -> Response:
        """What the invitation offers. The token is the last part of its link."""
        return Response(shapes.OfferSerializer(joining.find(token)).data)

    @extend_schema(request=shapes.NewAccount, responses=shapes.JoinedSerializer)
    def post(self, request: Request, token: str) -> Response:
        """Accept as the caller, with no body; or without credentials, as a new account."""
        if not request.user.is_authenticated:
            user, project = joining.sign_up(token, **shapes.NewAccount.parse(request.data))
        elif request.data:
            raise Refusal("To accept as yourself, send no body. For a new account, send no token.")
        else:
            user = signed_in(request)
            project = joining.accept(token, user)
        return Response({"project": project.slug, "username": user.username})
