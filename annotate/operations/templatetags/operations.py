from django import template

from annotate.operations import queries

register = template.Library()
register.simple_tag(queries.failures, name="failed_jobs")
