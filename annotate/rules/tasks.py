from annotate.rules import counting, trials
from annotate.runs import reports

reports.maker(trials.KIND)(counting.count)
