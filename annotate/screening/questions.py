"""The interview that a project starts with."""

from attribution.values import Value


class Question(Value):
    text: str
    hint: str = ""
    """What a good answer has. Only reviewers see it."""


DEFAULT_QUESTIONS = (
    Question(
        text="Tell us about a run of an LLM agent, or of another system with many steps, that "
        "you had to debug. What went wrong, and how did you find where?",
        hint="A real case, told in its particulars. They read the trace and tested a guess, and "
        "can say what misled them at first. Experience of agents helps, but method counts more.",
    ),
    Question(
        text="A team of agents gives a wrong final answer. How do you tell the step that caused "
        "the failure from later steps that only show it? When is a later step a failure too?",
        hint="They trace the wrong fact or decision back to where it came in, and ask whether "
        "mending that step would have saved the run. A step that soundly used bad input is a "
        "symptom, unless that agent had the duty and the means to catch the error.",
    ),
    Question(
        text="The task: “What did our three offices spend on travel in 2024, in euros?”\n\n"
        "Step 0, Planner: “Analyst, add up the Amount column of travel.csv.”\n"
        "Step 1, Analyst: opens travel_2024.csv and gets “file not found”.\n"
        "Step 2, Analyst: opens travel.csv. Its columns are Date, Office, Amount and Currency. "
        "The first rows are all from 2024, some in EUR and some in GBP.\n"
        "Step 3, Analyst: “The Amount column adds up to 84,200.”\n"
        "Step 4, Checker: “I added the column again and also get 84,200. Approved.”\n"
        "Step 5, Planner: “The offices spent €84,200.”\n\n"
        "The right answer is €91,650. Which steps would you mark as failures, and why? Which "
        "would you leave unmarked?",
        hint="Step 3 adds pounds to euros after seeing the Currency column. Step 0 (the order "
        "drops the currency and the year) and step 4 (it checks the sum, not the task) can both "
        "be defended. Step 1 is an error that did no harm, and step 5 mostly passes the result "
        "on. Judge the reasons more than the choice of steps.",
    ),
    Question(
        text="Take one step that you marked in that case. Write what the agent should have done "
        "instead, as you would for an engineer who must mend the system. What makes such an "
        "ideal action useful?",
        hint="A definite action that this agent could have taken with what it knew then, such "
        "as totalling each currency and converting at a stated rate. It uses no hindsight, does "
        "not just give the right answer, and is more than “be more careful”.",
    ),
    Question(
        text="You blame a planner’s vague instruction. Another expert blames the agent that "
        "followed it without asking. Can you both be right? What would make an attribution "
        "wrong, and not just different?",
        hint="Yes: a run can often be saved at several steps, and each view assumes something "
        "about who was responsible for what. They still hold a standard: a mark is wrong if the "
        "log contradicts it, if it needs hindsight, or if the step had no bearing on the "
        "failure. They would give their own view, and not guess the majority’s.",
    ),
    Question(
        text="A log has 120 steps. You find a clear mistake at step 14, and a later part uses a "
        "tool that you do not know. How do you go on, and how do you keep the same standard "
        "over fifty such logs?",
        hint="They read to the end, since the mistake may be mended or others may follow. They "
        "look the tool up or say what they are unsure of, and skip a log before they guess. They "
        "go back to the guidelines, quote their evidence, and stop when tired.",
    ),
)
