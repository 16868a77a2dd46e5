"""Run as a program: sets an installation up, and prints each named person's token as JSON."""

import json
import sys

from annotate.site.startup import start

if __name__ == "__main__":
    start()
    from annotate.accounts.tokens import issue_token
    from annotate.projects.models import User

    admin, *others = sys.argv[1:]
    users = [User.objects.create_superuser(admin, f"{admin}@example.org", "correct horse battery")]
    users += map(User.objects.create_user, others)
    print(json.dumps({user.username: issue_token(user) for user in users}))
