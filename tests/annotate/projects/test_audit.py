from annotate.projects.models import Event, User


def trail(study, query=""):
    events = study.admin.call("GET", f"audit/?{query}").json()["results"]
    return [(event["actor"], event["text"], event["note"]) for event in events]


def test_changes_to_people_are_recorded_with_who_and_why(study):
    address = f"members/{study.ann.member.pk}/"
    study.admin.call("PATCH", address, role="reviewer", suspended=True, reason="On leave")
    study.admin.call("PATCH", address, suspended=True)
    assert trail(study, "topic=roles&q=ann")[:2] == [
        ("admin", "Suspended ann.", "On leave"),
        ("admin", "Changed the role of ann from annotator to reviewer.", "On leave"),
    ]


def test_a_refused_change_leaves_no_line(study):
    before = trail(study)
    study.admin.call("PATCH", f"members/{study.admin.member.pk}/", role="annotator")
    assert trail(study) == before


def test_a_reveal_is_recorded_once_and_each_download_every_time(study):
    study.add_logs("one", "two")
    study.add_labels("one,x,1,,r\ntwo,x,1,,r\n")
    for _ in range(2):
        study.reviewer.call("GET", "results/one/")
        study.researcher.download(min_annotators=1)
    assert trail(study, "topic=reveals") == [
        ("researcher", "Saw the results of logs one, two.", ""),
        ("reviewer", "Saw the results of log one.", ""),
    ]
    download = ("researcher", "Downloaded the gold of 2 logs, as jsonl.", "")
    assert trail(study, "topic=downloads") == [download] * 2


def test_undoing_an_import_is_a_deletion(study):
    study.add_logs("one", "two")
    study.admin.call("DELETE", f"imports/{study.project.imports.get().pk}/")
    assert trail(study, "topic=deletions") == [("admin", "Undid an import. Logs deleted: 2.", "")]


def test_the_page_shows_a_reason_as_text(study):
    study.admin.call("PATCH", f"members/{study.ann.member.pk}/", cap=5, reason="<b>Busy</b>")
    assert "&lt;b&gt;Busy" in study.admin.pages.get("/projects/study/audit/?q=cap").text


def test_a_site_admin_reads_every_projects_trail(study):
    User.objects.filter(username="outsider").update(is_superuser=True)
    assert study.outsider.call("GET", "/audit/").json()["count"] == Event.objects.count() > 0
    assert "Created the project." in study.outsider.pages.get("/audit/").text
