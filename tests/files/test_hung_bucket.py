from concurrent.futures import ThreadPoolExecutor

from annotate.site.threads import USUAL
from tests.installation import Installation, wait_for
from tests.services import PATIENCE
from tests.study import a_log, lines


def test_labelling_goes_on_while_uploads_hang_on_the_bucket(seaweed, folder, tmp_path):
    (tmp_path / "one.jsonl").write_text(lines(a_log("one")))
    with Installation(tmp_path) as site:
        site.env |= seaweed.env(folder)
        site.run("import", "study", "one.jsonl")
        site.add_user("root", "--project", "study", "--role", "admin")
        site.add_user("ann", "--project", "study", "--skip-screening")
        server = site.enter_context(site.serving())
        root, ann = site.api(server.url, "root"), site.api(server.url, "ann")

        def upload(number):
            files = {"files": ("more.jsonl", lines(a_log(f"more-{number}")))}
            return root.post("projects/study/imports/", files=files, timeout=PATIENCE)

        with ThreadPoolExecutor(USUAL + 2) as pool, seaweed.frozen():
            uploads = [pool.submit(upload, number) for number in range(USUAL + 2)]
            wait_for(lambda: "threads are stuck" in server.said())
            work = ann.post("projects/study/next/").json()["id"]
            saved = ann.put(f"annotations/{work}/marks/1/", json={"reason": "Wrong ferry"})
            assert saved.is_success, saved.text
            assert not any(each.done() for each in uploads)
        assert {each.result().status_code for each in uploads} == {202}
