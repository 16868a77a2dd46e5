from annotate.jobs.models import UNFINISHED, Job


def under_way(*kinds: str) -> bool:
    return Job.objects.filter(state__in=UNFINISHED, kind__in=kinds).exists()
