// What the current step's agent was given, beside what it produced. See annotate/logs/given.py.

import { agentName, count, make, refill, stepLink } from "./elements.js";

const SETTLE = 120; // a held key should not fetch every step that it passes
const LATEST = 4;
const SHORT = 1500;

// The server has escaped it, with the same code that sets the steps.
const markup = (html) => make("div.set", { dir: "auto", innerHTML: html || "<p class=muted>This step is empty.</p>" });
const prompt = (text) => make("pre", { dir: "auto" }, text);
const folded = (title, open, ...children) => make("details", { open }, make("summary", {}, title), ...children);

export async function givenView(page) {
  const { reader } = page;
  const title = make("p");
  const input = make("div.half", { role: "group", ariaLabel: "Given", tabIndex: 0 });
  const output = make("div.half", { role: "group", ariaLabel: "Produced", tabIndex: 0 });
  const halves = make("div.halves", {}, input, output);
  let asked = null;
  let timer;
  let instructionsOpen = false;

  // It opens in place: going to that step would change which mark is being written.
  function earlierStep({ step, agent, colour, about, why, text }, open = false) {
    const body = make("div.opened");
    const facts = make("span.hint", {}, [about, why].filter(Boolean).join(" · "));
    const heading = make("span", {}, make("b", {}, `${step} `), agentName(agent, colour), " ", facts);
    const summary = make("summary", {}, heading, make("span.handed", { dir: "auto" }, text));
    const details = make("details.earlier", { open }, summary, body);
    async function load() {
      refill(body, ["Loading…"], summary);
      try {
        const { model_input: own, produced } = await page.fetch("given", { step });
        const link = make("p.hint", {}, stepLink(step, `Go to step ${step}`));
        refill(body, [own && folded(`The model input of step ${step}`, false, prompt(own)), markup(produced), link]);
      } catch (error) {
        refill(body, page.trouble(error, load));
      }
    }
    details.addEventListener("toggle", load, { once: true });
    return details;
  }

  function history({ step, earlier, more }) {
    const held = earlier.slice(0, -LATEST);
    const latest = earlier.slice(-LATEST);
    const last = (each) => each === latest.at(-1) && each.why !== "";
    const list = make("div", {}, ...latest.map((each) => earlierStep(each, last(each))));
    const button = make("button.link");
    const label = (lead = "Show earlier steps") => (button.textContent = `${lead} (${(held.length + more).toLocaleString("en")} more)`);
    let first = earlier[0]?.step;
    button.onclick = async () => {
      if (button.ariaBusy) return;
      button.ariaBusy = true;
      try {
        if (!held.length) {
          const older = await page.fetch("given", { step, before: first });
          held.push(...older.earlier);
          [more, first] = [older.more, held[0].step];
        }
        list.prepend(...held.splice(0).map((each) => earlierStep(each)));
        label();
        if (!more && document.activeElement === button) list.querySelector("summary").focus();
        button.hidden = !more;
      } catch (error) {
        label(`${error.message} Try again`);
      }
      button.ariaBusy = null;
    };
    label();
    return [held.length + more > 0 && button, list];
  }

  function given(data) {
    const { instructions, recorded, recorded_at: recordedAt, model_input: own, earlier, more } = data;
    const total = earlier.length + more;
    const told = instructions
      ? folded("Its instructions", instructionsOpen, markup(instructions))
      : make("p.hint", {}, "The log has no instructions for this agent.");
    told.ontoggle = () => (instructionsOpen = told.open);
    const heading = make("h2", {}, "Given ", make(recorded ? "span.tag" : "span.tag.busy", {}, recorded ? "recorded" : "inferred"));
    if (recorded) {
      const size = own && `Model input that no earlier step holds (${count(own.length, "character")})`;
      const seen = make("h3", {}, total ? count(total, "earlier step") : "No earlier step, word for word");
      return [heading, told, seen, ...history(data), own && folded(size, own.length <= SHORT || !total, prompt(own))];
    }
    const instead = total ? "These steps led up to it, but the agent may have seen more or less." : "Nothing was addressed to this agent since its last turn.";
    const nearby = recordedAt === null ? [] : [" It did record the input of ", stepLink(recordedAt), "."];
    const note = make("p.hint", {}, `The source did not record this step’s input. ${instead}`, ...nearby);
    return [heading, note, told, ...history(data)];
  }

  async function show(step) {
    const data = await page.fetch("given", { step }).catch((error) => error);
    if (step !== asked) return;
    halves.ariaBusy = null;
    if (data instanceof Error) {
      title.replaceChildren(make("b", {}, `Step ${step}`));
      refill(input, [make("p", { role: "alert" }, ...page.trouble(data, () => show(step)))]);
      return refill(output, []);
    }
    const facts = [" ", make("span.hint", {}, data.about), " ", data.failed && make("span.erred", {}, "error")];
    refill(title, [make("b", {}, `Step ${step} · `), agentName(data.agent, data.colour), ...facts]);
    refill(input, given(data));
    refill(output, [make("h2", {}, "Produced"), markup(data.produced)]);
    input.scrollTop = output.scrollTop = 0;
  }

  function follow() {
    if (asked === reader.position) return;
    const wait = asked === null ? 0 : SETTLE;
    asked = reader.position;
    halves.ariaBusy = true;
    clearTimeout(timer);
    timer = setTimeout(show, wait, asked);
  }

  halves.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches(".half")) reader.go(reader.position);
  });
  const element = make("div.view.given", {}, make("div.view-head", {}, title, ...page.buttons()), halves);
  return { element, entry: input, follow };
}
