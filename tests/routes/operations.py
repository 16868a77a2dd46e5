"""Who may use the routes of the jobs page: site admins, of whom the walk has none."""

from annotate.jobs.models import Job
from tests.routes.table import Route


def a_job(study):
    return {"job_id": Job.objects.earliest("pk").pk}


ROUTES = {
    "jobs": Route({}),
    "api-jobs": Route({}),
    "api-job": Route({}, values=a_job),
    "api-retry-job": Route({}, values=a_job),
    "api-dismiss-job": Route({}, values=a_job),
}
