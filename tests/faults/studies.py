"""Projects that an admin fills and works on through the API."""

import json
import uuid

from tests.faults.rig import MODEL, until

STEPS = 8
MARKED = (2, 5)


def a_log(id):
    turns = [{"agent": f"Agent{n % 2}", "content": f"Turn {n} of {id}"} for n in range(STEPS)]
    return {"id": id, "task": f"The task of {id}", "steps": turns}


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


class Study:
    """Its texts hold its name, so that no two studies ever put the same question to a model."""

    def __init__(self, site, logs):
        self.site, self.slug = site, f"s{uuid.uuid4().hex[:8]}"
        self.logs = [f"{self.slug}-{number}" for number in range(logs)]
        made = site.admin.post("projects/", json={"name": self.slug})
        assert made.status_code == 201, made.text

    def call(self, method, path, **options):
        reply = self.site.admin.request(method, f"projects/{self.slug}/{path}", **options)
        assert reply.is_success, (path, reply.status_code, reply.text)
        return reply

    def get(self, path):
        return self.call("GET", path).json()

    def post(self, path, **body):
        return self.call("POST", path, json=body).json()

    def upload(self, path, name, text, **fields):
        return self.call("POST", path, files={"files": (name, text.encode())}, data=fields).json()

    def ended(self, path, *kinds):
        """What is at that address, once its job has ended. Those kinds of job need not wait."""

        def ended():
            if kinds:
                self.site.hurry(*kinds)
            found = self.get(path)
            return found["job"]["state"] in ("done", "failed") and found

        return until(ended, f"the job of {path} ended")

    def start_import(self, **fields):
        started = self.upload("imports/", "logs.jsonl", lines(map(a_log, self.logs)), **fields)
        return f"imports/{started['id']}/"

    def with_logs(self):
        assert self.ended(self.start_import(), "releases.import")["report"]["errors"] == 0
        return self

    def with_labels(self, *, differing=False):
        """Three people mark the same steps. Only texts that differ need a model to merge them."""
        rows = ["log,annotator,step,reason,ideal_action"]
        for log in self.logs:
            for who in ("one", "two", "three"):
                voice = who if differing else "everyone"
                rows += [f"{log},{who},{n},{voice} doubts {n} of {log},Redo it" for n in MARKED]
        sheet = self.upload("imports/", "labels.csv", "\n".join(rows), kind="labels", confirmed=1)
        assert self.ended(f"imports/{sheet['id']}/", "releases.import")["report"]["errors"] == 0
        return self

    def start_export(self):
        return f"exports/{self.post('exports/', confirmed=True)['id']}/"

    def start_run(self, name="Asked"):
        order = {"method": "all-at-once", "samples": 1, "budget_tokens": 10**7}
        return self.post("new-run/", name=name, models=[MODEL], **order)["run"]

    def made(self, run):
        def made():
            self.site.hurry("launching.shift", "launching.compute")
            calls = self.get(f"runs/{run}/calls/")
            return calls["state"] != "working" and calls

        return until(made, "the run ended")

    def stored_logs(self):
        return self.site.one(
            "SELECT count(*) FROM logs_log l JOIN projects_project p ON p.id = l.project_id "
            "WHERE p.slug = ?",
            self.slug,
        )

    def merged_by_model(self):
        results = [self.post(f"results/{log}/")["log"]["gold"] for log in self.logs]
        return sum(step["merge"]["method"] == "model" for gold in results for step in gold)
