from annotate.jobs.models import Job, JobState


def under_way(*kinds: str) -> bool:
    return Job.objects.filter(
        state__in=[JobState.QUEUED, JobState.RUNNING], kind__in=kinds
    ).exists()
