from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.labeling.serializers import ErrorSerializer
from annotate.prelabeling import downloads, picking, unreached
from annotate.prelabeling.lines import FORMATS
from annotate.projects.access import Needs, ProjectAPI, StaffAPI
from annotate.projects.serializers import Input
from annotate.refusals import Invalid
from annotate.releases.export_api import FILE, FileAPI
from annotate.runs.queries import run_of, scored_run
from annotate.runs.withholding import gives_away

_WITHHELD = "It rests on so few logs that it would speak of one that you could still label."


class ModelLabelsDownload(Input):
    format = serializers.CharField(default="jsonl", help_text=f"One of {', '.join(FORMATS)}.")
    confirmed = serializers.BooleanField(
        default=False, help_text="Give up labelling the logs in it."
    )


class NewPicks(Input):
    logs = serializers.IntegerField(min_value=1, max_value=picking.MOST_LOGS)


class Labels(StaffAPI):
    @extend_schema(responses={200: unreached.ModelLabels, 409: ErrorSerializer})
    def get(self, request: Request, slug: str, run_id: int) -> Response:
        """How many logs the run can label, and its score. 409 `counting` until they are known."""
        run = scored_run(self.member, run_id)
        summary = unreached.Summary.model_validate_json(unreached.summary(run).fresh())
        if gives_away(self.member, summary.few):
            summary = summary.model_copy(update={"score": None, "why_no_score": _WITHHELD})
        return Response(summary.model_dump(mode="json", exclude={"few"}))


class LabelsFile(FileAPI):
    @extend_schema(request=ModelLabelsDownload, responses=FILE)
    def post(self, request: Request, slug: str, run_id: int) -> FileResponse:
        """The logs that people have not reached, model-labelled. This shows predictions."""
        run, asked = scored_run(self.member, run_id), ModelLabelsDownload.parse(request.data)
        if asked["format"] not in FORMATS:
            raise Invalid("format", f"The format must be one of: {', '.join(FORMATS)}.")
        return downloads.download(self.member, run, **asked)


class Front(ProjectAPI):
    reading_needs = Needs.STAFF

    @extend_schema(responses=picking.Picks)
    def get(self, request: Request, slug: str, run_id: int) -> Response:
        """How many logs this run has sent to the front of the annotators' queue, or could."""
        return Response(picking.picks_of(run_of(self.member.project, run_id)).model_dump())

    @extend_schema(request=NewPicks, responses={200: picking.Picks, 409: ErrorSerializer})
    def post(self, request: Request, slug: str, run_id: int) -> Response:
        """Send the logs on which the samples disagree most, in place of any earlier picks."""
        run = run_of(self.member.project, run_id)
        picking.send_to_front(self.member, run, **NewPicks.parse(request.data))
        return self.get(request, slug, run_id)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, run_id: int) -> Response:
        """Give the picked logs their earlier priority again."""
        picking.undo(self.member, run_of(self.member.project, run_id))
        return Response(status=204)
