import pytest

from annotate.agreement import differences
from annotate.projects.models import Role
from tests.study import a_log

PAGE = "/projects/study/results/"


@pytest.fixture
def lead(study):
    """An admin who could still label six logs, of which only the first has a rare agent."""
    rare = a_log("log0", steps=12)
    rare["steps"][2]["agent"] = "Rare"
    study.add_logs(rare, *(f"log{n}" for n in range(1, 6)))
    study.add_labels(
        "".join(f"log{n},x,2,SECRET,x doubts {n}\nlog{n},y,3,,y doubts {n}\n" for n in range(6))
    )
    return study.join("lead", Role.ADMIN)


@pytest.fixture
def pair(study, lead):
    names = study.project.members.filter(name__in="xy").order_by("name")
    return "pairs/{}/{}/".format(*names.values_list("pseudonym", flat=True))


def seen(person):
    return sorted(person.member.exposures.values_list("log__name", flat=True))


def test_pictures_of_a_few_logs_are_withheld_from_someone_who_could_label_one(study, lead):
    found = lead.counted("agreement/?min_steps=12").json()
    assert [found[key] for key in ("logs", "categories", "agents", "positions")] == [
        1,
        None,
        None,
        None,
    ]
    assert "fewer than 5 logs" in found["withheld"]
    page = lead.pages.get(f"{PAGE}?min_steps=12").text
    assert ("are withheld" in page, 'id="positions"' in page) == (True, False)
    for name in ("categories.svg", "confusions.csv", "agents.csv", "positions.svg"):
        assert lead.call("GET", f"agreement/pictures/{name}?min_steps=12").status_code == 403
        assert lead.pages.get(f"{PAGE}pictures/{name}?min_steps=12").status_code == 403
    assert seen(lead) == []
    assert study.researcher.call("GET", "agreement/?min_steps=12").json()["agents"]
    lead.call("POST", "results/log0/")
    assert lead.call("GET", "agreement/?min_steps=12").json()["withheld"] is None


def test_a_copy_of_a_log_that_they_could_label_counts_too(study):
    study.add_logs("one", a_log("one") | {"id": "copy"})
    study.add_labels("".join(f"one,{name},1,,r\n" for name in "xyz"))
    assert study.join("lead", Role.ADMIN).call("GET", "agreement/").json()["positions"] is None


@pytest.mark.parametrize("query", ["agent=Rare", "category=SECRET&min_steps=12"])
def test_totals_of_one_agent_or_category_on_a_few_logs_are_withheld_too(lead, query):
    assert lead.counted(f"agreement/?{query}").json()["code"] == "withheld"
    assert lead.call("GET", f"agreement/pictures/votes.csv?{query}").status_code == 403
    assert "Prevalence" not in lead.pages.get(f"{PAGE}?{query}").text


def test_an_agent_of_a_few_logs_is_not_listed_among_many(study, lead):
    found = lead.call("GET", "agreement/").json()
    assert ([a["name"] for a in found["agents"]], found["withheld_agents"]) == (
        ["Agent1", "Agent0"],
        1,
    )
    assert b"Rare" not in lead.call("GET", "agreement/pictures/agents.csv").content
    assert b"Rare" in study.researcher.call("GET", "agreement/pictures/agents.csv").content


def test_the_choices_of_the_filters_do_not_tell_what_was_marked(study):
    study.add_logs("one")
    lead = study.join("lead", Role.ADMIN)

    def offered(step, category):
        study.add_labels(f"one,x,{step},{category},r\none,y,{step},,r\n", replace=True)
        return lead.pages.get(PAGE).context["choices"]

    before = offered(1, "System Error")
    assert before == offered(2, "Planning Error")
    assert before[1] == ("agent", ["Agent0", "Agent1"], "")


def test_a_pairs_steps_come_in_pages_that_reveal_only_their_own_logs(lead, pair, monkeypatch):
    monkeypatch.setattr(differences, "STEPS_A_PAGE", 2)
    assert lead.call("GET", f"agreement/{pair}?page=2").status_code == 409
    question = lead.pages.get(f"{PAGE}{pair}?page=2").text
    assert ("log1" in question, "doubts" in question, seen(lead)) == (False, False, [])
    page = lead.pages.post(f"{PAGE}{pair}?page=2", {"reveal": ""}, follow=True).text
    assert ("x doubts 1" in page, "#step-3" in page, seen(lead)) == (True, True, ["log1"])
    found = lead.call("GET", f"agreement/{pair}?page=2").json()
    assert (found["count"], found["pages"], found["logs"]) == (12, 6, 6)
    first, second = found["results"][0]["sides"]
    assert (first["mark"]["reason"], second["mark"]) == ("x doubts 1", None)
    assert second["nearby"]["reason"] == "y doubts 1"


def test_a_pairs_steps_follow_the_filters_and_leave_retired_logs_out(study, pair):
    study.project.logs.filter(name="log5").update(retired=True)
    found = study.researcher.call("GET", f"agreement/{pair}?category=SECRET&max_steps=9").json()
    assert [(each["log"], each["step"]) for each in found["results"]] == [
        (f"log{n}", 2) for n in range(1, 5)
    ]


def test_on_a_few_logs_even_finding_no_difference_needs_confirmation(lead, pair):
    path = f"agreement/{pair}?min_steps=12&category=unused"
    assert lead.call("GET", path).status_code == 409
    assert (lead.call("POST", path).json()["count"], seen(lead)) == (0, ["log0"])


@pytest.mark.parametrize("names", ["A04/A04", "A04/A99"])
def test_a_pair_is_two_members(example, names):
    assert example.researcher.call("GET", f"agreement/pairs/{names}/").status_code == 404
