from annotate.leaderboard import queries
from annotate.leaderboard.choices import choose
from tests.routes.table import SIGHTED, STAFF, Route
from tests.runs import a_planted_run
from tests.study import run_jobs


def a_counted_board(study):
    a_planted_run(study)
    queries.ask(choose(study.project, None, None))
    run_jobs()


def a_file(study):
    return {"suffix": "csv"}


# The planted board is so small that it is withheld from someone who could label its log.
ROUTES = {
    "leaderboard": Route({"GET": STAFF}, plant=a_counted_board),
    "leaderboard-file": Route({"GET": SIGHTED}, values=a_file, plant=a_counted_board),
    "api-leaderboard": Route({"GET": SIGHTED}, plant=a_counted_board),
    "api-leaderboard-file": Route({"GET": SIGHTED}, values=a_file, plant=a_counted_board),
}
