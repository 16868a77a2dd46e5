from typing import Any

from django.http import FileResponse, HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.accounts import links
from annotate.gold.api import ResultsAPI
from annotate.labeling.serializers import ErrorSerializer
from annotate.projects.access import ProjectAPI
from annotate.projects.forms import cleaned
from annotate.projects.paging import PAGE, page_of, paged, rows_on_page
from annotate.projects.serializers import Input, TypedText
from annotate.releases import changes, describing, downloads, forms, freezing, queries, sharing
from annotate.releases.export_api import FILE, FileAPI
from annotate.releases.models import Release, SharedLink
from attribution.about import Credits, Partitioning

_SINCE = OpenApiParameter("since", description="A release. By default, the one before.")
_DEFAULT = Partitioning()


class CreditsChange(Input):
    title = TypedText(required=False)
    description = TypedText(required=False)
    creator = TypedText(required=False)
    licence = TypedText(required=False)
    url = TypedText(required=False)
    citation = TypedText(required=False)


class Shares(serializers.Serializer[Any]):
    train = serializers.IntegerField(min_value=0, max_value=100, default=_DEFAULT.train)
    dev = serializers.IntegerField(min_value=0, max_value=100, default=_DEFAULT.dev)
    test = serializers.IntegerField(min_value=0, max_value=100, default=_DEFAULT.test)
    seed = serializers.IntegerField(min_value=0, max_value=10**9, default=_DEFAULT.seed)


class NewRelease(Input):
    name = serializers.CharField()
    notes = TypedText(required=False)
    min_annotators = serializers.IntegerField(required=False, min_value=1, max_value=1000)
    partitioning = Shares(required=False, help_text="Percentages. Without it, there is none.")


class NewLink(Input):
    label = TypedText(help_text="Whom it is for.")  # type: ignore[assignment]


class SharedLinkSerializer(serializers.ModelSerializer[SharedLink]):
    class Meta:
        model = SharedLink
        fields = ["id", "label", "revoked", "created_at"]


class IssuedLinkSerializer(SharedLinkSerializer):
    url = serializers.CharField(help_text="Shown only now.")

    class Meta(SharedLinkSerializer.Meta):
        fields = [*SharedLinkSerializer.Meta.fields, "url"]


def _release(view: ProjectAPI) -> Release:
    return queries.release_named(view.member.project, view.kwargs["name"])


class DatasetCredits(ResultsAPI):
    @extend_schema(responses=Credits)
    def get(self, request: Request, slug: str) -> Response:
        """What the dataset's card says of its makers."""
        return Response(describing.credits_of(self.member.project).model_dump())

    @extend_schema(request=CreditsChange, responses=Credits)
    def patch(self, request: Request, slug: str) -> Response:
        """Releases that exist keep the credits that they had."""
        asked = CreditsChange.parse(request.data)
        credits = describing.set_credits(self.member.project, by=self.member.user, **asked)
        return Response(credits.model_dump())


class ReleaseReadiness(ResultsAPI):
    @extend_schema(
        parameters=[OpenApiParameter("min_annotators", int)], responses=queries.Readiness
    )
    def get(self, request: Request, slug: str) -> Response:
        """What a release made now would hold, and what is incomplete, unreviewed or stale."""
        chosen = cleaned(forms.Selection(request.query_params))
        return Response(queries.readiness(self.member.project, **chosen).model_dump())


class Releases(ResultsAPI):
    @extend_schema(
        operation_id="projects_releases_list",
        parameters=[PAGE],
        responses=page_of(queries.ReleaseFacts),
    )
    def get(self, request: Request, slug: str) -> Response:
        """Newest first."""
        page = rows_on_page(self, queries.releases_of(self.member.project))
        return paged(self, [queries.facts_of(each) for each in page])

    @extend_schema(request=NewRelease, responses={202: queries.ReleaseFacts, 409: ErrorSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start freezing the gold. Poll until `frozen_at` or `error` is set."""
        asked = NewRelease.parse(request.data)
        if "partitioning" in asked:
            asked["partitioning"] = Partitioning(**asked["partitioning"])
        release = freezing.start_release(self.member.project, by=self.member.user, **asked)
        return Response(queries.facts_of(release).model_dump(mode="json"), status=202)


class OneRelease(ResultsAPI):
    @extend_schema(responses=queries.ReleaseFacts)
    def get(self, request: Request, slug: str, name: str) -> Response:
        """Its totals, how it was made, and its files with their checksums."""
        return Response(queries.facts_of(_release(self)).model_dump(mode="json"))


class ReleaseFiles(ResultsAPI):
    @extend_schema(
        operation_id="projects_releases_complete",
        request=None,
        responses={202: None, 409: ErrorSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        """Start writing the formats that could not be written when it was frozen."""
        sharing.ask_for_missing(_release(self))
        return Response(status=202)


class OneReleaseFile(FileAPI):
    @extend_schema(responses=FILE)
    def get(self, request: Request, slug: str, name: str, kind: str) -> FileResponse:
        """The release in one format. 409 for someone who could still label one of its logs."""
        return downloads.of_release(sharing.download(self.member, _release(self), kind))

    @extend_schema(request=None, responses=FILE)
    def post(self, request: Request, slug: str, name: str, kind: str) -> FileResponse:
        """Download it anyway, giving up labelling its logs for good."""
        file = sharing.download(self.member, _release(self), kind, confirmed=True)
        return downloads.of_release(file)


class Checksums(FileAPI):
    @extend_schema(responses={(200, "text/plain"): str, 409: ErrorSerializer})
    def get(self, request: Request, slug: str, name: str) -> HttpResponse:
        """SHA256SUMS, for `sha256sum --check`."""
        return downloads.of_checksums(_release(self))


class ChangeTotals(ResultsAPI):
    @extend_schema(parameters=[_SINCE], responses=changes.ChangeTotals)
    def get(self, request: Request, slug: str, name: str) -> Response:
        """How many logs were added, removed and changed since another release."""
        since = request.query_params.get("since", "")
        pair = queries.pair_to_compare(self.member.project, name, since)
        return Response(changes.totals(*pair).model_dump())


class ChangedLogs(ResultsAPI):
    _REPLIES = {200: page_of(changes.LogChange), 409: ErrorSerializer}

    @extend_schema(parameters=[_SINCE, PAGE], responses=_REPLIES)
    def get(self, request: Request, slug: str, name: str) -> Response:
        """What changed, log by log. 409 for someone who could still label one on this page."""
        return self._reply(request, name, confirmed=False)

    @extend_schema(parameters=[_SINCE, PAGE], request=None, responses=_REPLIES)
    def post(self, request: Request, slug: str, name: str) -> Response:
        """See them anyway, giving up labelling them for good."""
        return self._reply(request, name, confirmed=True)

    def _reply(self, request: Request, name: str, confirmed: bool) -> Response:
        since = request.query_params.get("since", "")
        old, new = queries.pair_to_compare(self.member.project, name, since)
        page = rows_on_page(self, changes.differing_logs(old, new))
        return paged(self, changes.describe(self.member, old, new, page, confirmed=confirmed))


class Links(ProjectAPI):
    when_archived = True

    @extend_schema(responses=SharedLinkSerializer(many=True))
    def get(self, request: Request, slug: str, name: str) -> Response:
        """The release's shared links, without their secrets."""
        page = self.paginate_queryset(_release(self).links.all())
        return self.get_paginated_response(SharedLinkSerializer(page, many=True).data)

    @extend_schema(request=NewLink, responses={201: IssuedLinkSerializer})
    def post(self, request: Request, slug: str, name: str) -> Response:
        """Make a link by which anyone can download the release."""
        link, secret = sharing.share(self.member, _release(self), **NewLink.parse(request.data))
        url = links.to_show(request, "shared", secret)
        return Response({**SharedLinkSerializer(link).data, "url": url}, status=201)


class OneLink(ProjectAPI):
    when_archived = True

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, name: str, link_id: int) -> Response:
        """Revoke it."""
        sharing.revoke(self.member, _release(self), link_id)
        return Response(status=204)
