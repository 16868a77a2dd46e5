from annotate.jobs.running import Progress
from annotate.leaderboard.boards import Stored, measure_board
from annotate.projects.models import Project
from annotate.runs import bases, reports


@reports.maker("leaderboard")
def leaderboard(project: Project, progress: Progress, against: str, split: str) -> Stored:
    return measure_board(bases.named(project, against), split, progress)
