from typing import Any

from rest_framework import serializers

from annotate.accounts import identities, invitations, links
from annotate.accounts.invitations import Issued
from annotate.accounts.models import Invitation, InvitationState, Token
from annotate.projects.models import Role, User
from annotate.projects.serializers import Input


class AccountSerializer(serializers.ModelSerializer[User]):
    site_admin = serializers.BooleanField(source="is_superuser")
    has_password = serializers.BooleanField(source="has_usable_password")
    single_sign_on = serializers.SerializerMethodField(help_text="Who they are at the provider.")

    class Meta:
        model = User
        fields = ["username", "email", "site_admin", "has_password", "single_sign_on"]

    def get_single_sign_on(self, user: User) -> str | None:
        return identity.label if (identity := identities.of_user(user)) else None


class EmailChange(Input):
    email = serializers.CharField(allow_blank=True)
    password = serializers.CharField(trim_whitespace=False)


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ["id", "name", "prefix", "created_at", "last_used_at"]


class NewToken(Input):
    name = serializers.CharField(max_length=100)


class IssuedTokenSerializer(TokenSerializer):
    token = serializers.SerializerMethodField(help_text="It cannot be shown again.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]

    def get_token(self, token: Token) -> str:
        return str(self.context["secret"])


class Forgotten(Input):
    name = serializers.CharField(help_text="A username or an email address.")


class NewPassword(Input):
    password = serializers.CharField(trim_whitespace=False)


class ResetLinkSerializer(serializers.Serializer[Any]):
    link = serializers.URLField(help_text="It cannot be shown again.")
    expires_at = serializers.DateTimeField()


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    state = serializers.ChoiceField(
        InvitationState.choices, help_text="Void while whoever made it is no admin."
    )
    invited_by = serializers.CharField(source="invited_by.name")
    accepted_by = serializers.CharField(source="accepted_by.name", allow_null=True)

    class Meta:
        model = Invitation
        fields = [
            "id",
            "label",
            "email",
            "role",
            "screened",
            "state",
            "invited_by",
            "accepted_by",
            "mailed",
            "created_at",
            "expires_at",
        ]


class IssuedInvitationSerializer(serializers.Serializer[Any]):
    invitation = InvitationSerializer()
    link = serializers.SerializerMethodField(help_text="It cannot be shown again.")
    mail_error = serializers.CharField(help_text="Why an email failed. Pass the link on yourself.")

    def get_link(self, issued: Issued) -> str:
        return links.to_show(self.context["request"], "join", issued.secret)


class IssuedInvitationsSerializer(serializers.Serializer[Any]):
    issued = IssuedInvitationSerializer(many=True)


class NewInvitations(Input):
    emails = serializers.ListField(child=serializers.CharField(), required=False)
    label = serializers.CharField(  # type: ignore[assignment]
        required=False, max_length=150, help_text="In place of emails, for one link."
    )
    role = serializers.ChoiceField(Role.choices, default=Role.ANNOTATOR.value)
    screened = serializers.BooleanField(default=False, help_text="True waives screening.")
    days = serializers.IntegerField(
        min_value=1, max_value=invitations.MOST_DAYS, default=invitations.DEFAULT_DAYS
    )


class OfferSerializer(serializers.ModelSerializer[Invitation]):
    project = serializers.CharField(source="project.name")
    invited_by = serializers.CharField(source="invited_by.name")

    class Meta:
        model = Invitation
        fields = ["project", "role", "screened", "invited_by", "expires_at"]


class NewAccount(Input):
    name = serializers.CharField()
    password = serializers.CharField(trim_whitespace=False)
    email = serializers.CharField(default="", allow_blank=True)


class JoinedSerializer(serializers.Serializer[Any]):
    project = serializers.CharField(help_text="Its slug.")
    username = serializers.CharField()
