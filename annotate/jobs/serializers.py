from rest_framework import serializers

from annotate.jobs.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["state", "progress", "error", "created_at", "finished_at"]
