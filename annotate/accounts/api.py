"""One's own account, and password resets."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts import attempts, identities, links, resets, tokens
from annotate.accounts import serializers as shapes
from annotate.accounts.models import Token
from annotate.projects.access import ProjectAPI, signed_in
from annotate.projects.queries import member_of


class Account(APIView):
    @extend_schema(responses=shapes.AccountSerializer)
    def get(self, request: Request) -> Response:
        """The caller's account."""
        return Response(shapes.AccountSerializer(signed_in(request)).data)

    @extend_schema(request=shapes.EmailChange, responses=shapes.AccountSerializer)
    def put(self, request: Request) -> Response:
        """Set the address to which reset links go."""
        resets.set_email(signed_in(request), **shapes.EmailChange.parse(request.data))
        return self.get(request)


class SingleSignOn(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Disconnect single sign-on. Connecting it takes a browser."""
        identities.disconnect(signed_in(request))
        return Response(status=204)


class Tokens(ListAPIView[Token]):
    """The caller's API tokens."""

    serializer_class = shapes.TokenSerializer

    def get_queryset(self) -> QuerySet[Token]:
        return Token.objects.filter(user=signed_in(self.request))

    @extend_schema(request=shapes.NewToken, responses={201: shapes.IssuedTokenSerializer})
    def post(self, request: Request) -> Response:
        """Create a token, which can do all that the caller can."""
        name = shapes.NewToken.parse(request.data)["name"]
        token, secret = tokens.create_token(signed_in(request), name)
        return Response(shapes.IssuedTokenSerializer(token, context={"secret": secret}).data, 201)


class OneToken(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke a token."""
        tokens.revoke_token(signed_in(request), token_id)
        return Response(status=204)


class Forgotten(APIView):
    permission_classes = [AllowAny]

    @extend_schema(operation_id="resets_ask", request=shapes.Forgotten, responses={202: None})
    def post(self, request: Request) -> Response:
        """Ask for a reset link by email. The answer does not say whether the account exists."""
        resets.ask(shapes.Forgotten.parse(request.data)["name"], attempts.address_of(request))
        return Response(status=202)


class Reset(APIView):
    permission_classes = [AllowAny]

    @extend_schema(operation_id="resets_use", request=shapes.NewPassword, responses={204: None})
    def post(self, request: Request, token: str) -> Response:
        """Set a password with the last part of a reset link. It revokes the account's tokens."""
        resets.reset(token, shapes.NewPassword.parse(request.data)["password"])
        return Response(status=204)


class IssueResetLink(ProjectAPI):
    when_archived = True

    @extend_schema(request=None, responses={201: shapes.ResetLinkSerializer})
    def post(self, request: Request, slug: str, member_id: int) -> Response:
        """Make a reset link for someone whose every project the caller is an admin of."""
        secret, expires_at = resets.issue(self.member, member_of(self.member.project, member_id))
        issued = {"link": links.to_show(request, "reset", secret), "expires_at": expires_at}
        return Response(shapes.ResetLinkSerializer(issued).data, status=201)
