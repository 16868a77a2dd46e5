from annotate.comparison import counting
from annotate.runs import reports

reports.maker(counting.KIND)(counting.count)
