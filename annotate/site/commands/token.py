"""rashomon token"""

import click

from annotate.refusals import NotFound
from annotate.site.startup import start


@click.command("token")
@click.argument("name")
def command(name: str) -> None:
    """Print a new API token for a user. It cannot be shown again."""
    start()
    from annotate.accounts.tokens import issue_token
    from annotate.projects.users import find_user

    user = find_user(name)
    if user is None:
        raise NotFound(f"There is no user {name!r}. `rashomon add-user` creates one.")
    click.echo(issue_token(user))
