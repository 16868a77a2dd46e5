from annotate.labeling.steering import steer_logs
from annotate.runs import bases
from tests.releasing import freeze
from tests.study import a_log


def answers(study, key):
    basis = bases.named(study.project, key)
    logs = basis.outlines("", lambda fraction: None)
    steps = {log.id: [each.step for each in getattr(log, "gold", log.references)] for log in logs}
    return steps, basis.left_out()


def test_a_release_stays_as_it_was_while_the_live_gold_moves_on(study):
    study.add_logs("one", "two", "three")
    study.add_labels("one,x,1,,r\n")
    freeze(study, min_annotators=1)
    keys = ("release:v1", "live:1")
    before = [bases.named(study.project, key).version() for key in keys]
    study.add_labels("one,y,2,,r\ntwo,y,3,,r\n")
    after = [bases.named(study.project, key).version() for key in keys]
    assert [one == other for one, other in zip(before, after, strict=True)] == [True, False]
    assert answers(study, "release:v1") == ({"one": [1]}, {"not in v1": 2})
    assert answers(study, "live:1") == ({"one": [1, 2], "two": [3]}, {"unlabelled": 1})
    assert [basis.key for basis in bases.offered(study.project)] == [
        "release:v1",
        "live:2",
        "live:1",
        "live",
    ]


def test_its_version_tells_any_two_sets_of_retired_logs_apart(study):
    study.add_logs(*"abcd")
    versions = []
    for retired in ("ad", "bc"):
        study.project.logs.update(retired=False)
        study.project.logs.filter(name__in=retired).update(retired=True)
        versions.append(bases.named(study.project, "references").version())
    assert versions[0] != versions[1]


def test_references_leave_out_retired_logs_and_say_so(study):
    labelled = {"references": [{"step": 4}]}
    study.add_logs(a_log("one", **labelled), a_log("two", **labelled), "three")
    steer_logs(study.admin.member, study.project.logs.filter(name="two"), retired=True)
    assert answers(study, "references") == ({"one": [4]}, {"no reference": 1, "retired": 1})
