import re
from html import unescape

import pytest

from tests.runs import a_sample, add_run
from tests.study import run_jobs


@pytest.mark.parametrize("who", ["admin", "reviewer", "researcher", "ann"])
def test_no_link_leads_to_a_page_that_its_reader_may_not_open(study, who):
    study.add_logs("one")
    for person in (study.ann, study.bob, study.cy):
        person.label(1)
    add_run(study, a_sample("one", 1))
    waiting, seen = [("/", "")], set()
    while waiting:
        path, source = waiting.pop()
        if (shape := re.sub(r"\d+", "0", path)) in seen:
            continue
        seen.add(shape)
        run_jobs()
        reply = getattr(study, who).pages.get(path, follow=True)
        assert reply.status_code in (200, 409), (path, source)
        if not reply.streaming and "html" in reply["Content-Type"]:
            links = re.findall(r'<a [^>]*?href="(/[^"#?]*)"', reply.text)
            waiting += [(unescape(link), path) for link in links]
    assert len(seen) > (5 if who == "ann" else 25)
