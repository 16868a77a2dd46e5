"""rashomon add-user"""

import sys

import click

from annotate.refusals import Invalid, Refusal
from annotate.site.startup import start


@click.command("add-user")
@click.argument("name")
@click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")
@click.option("--project", help="Make them a member of this project.")
@click.option(
    "--role",
    type=click.Choice(["admin", "reviewer", "researcher", "annotator"]),
    help="By default, annotator. Admin with no project makes a site admin.",
)
@click.option("--skip-screening", is_flag=True, help="Let them label at once.")
def command(
    name: str, password_stdin: bool, project: str | None, role: str | None, skip_screening: bool
) -> None:
    """Create an account, or change one's password, role or projects."""
    if not project and (skip_screening or role not in (None, "admin")):
        raise click.UsageError("--skip-screening and roles other than admin need --project.")
    password = sys.stdin.readline().rstrip("\r\n") if password_stdin else None
    if password == "":
        raise Refusal("Standard input held no password.")
    start()
    from django.db import transaction

    from annotate.projects import members, queries, users
    from annotate.projects.models import Role

    with transaction.atomic():
        user, outcome = users.put_user(name, password, site_admin=not project and bool(role))
        if project:
            study = queries.named_project(project)
            current = study.members.filter(user=user).values_list("role", flat=True).first()
            chosen = Role(role or current or Role.ANNOTATOR)
            member = members.add_member(study, user, chosen, by=None, screened=skip_screening)
            can = "can label" if member.screened else "is not screened, so cannot label"
            if member.screened and not member.may_label:
                can = "cannot label until an admin allows it again"
            outcome += f" In {study.slug}, {name} is {member.role} {member.pseudonym} and {can}."
    click.echo(outcome)
    try:
        if password:
            users.require_strong(password, name)
    except Invalid as weakness:
        click.echo(f"warning: {weakness.message}", err=True)
