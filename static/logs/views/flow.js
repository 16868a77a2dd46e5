// Who handed what to whom: a diagram of the agents, and the hand-offs behind its arrows.

import { ring, spokes } from "./diagram.js";
import { agentName, count, make, plainKey, refill } from "./elements.js";

const RING = { agents: 6, pairs: 14 }; // with more, the arrows are a tangle
const GROUP = 20; // the browser skips a group that is out of view; views.css knows its size

function pairsOf(handoffs) {
  const pairs = new Map();
  for (const handoff of handoffs) {
    const { sender, recipient } = handoff;
    const key = JSON.stringify([sender, recipient]);
    if (!pairs.has(key)) pairs.set(key, { sender, recipient, total: 0, inferred: 0 });
    handoff.pair = pairs.get(key);
    handoff.pair.total += 1;
    handoff.pair.inferred += handoff.inferred;
  }
  return [...pairs.values()];
}

export async function flowView(page) {
  const { reader } = page;
  const data = await page.fetch("flow");
  const { handoffs } = data;
  const colours = new Map(data.colours);
  const pairs = pairsOf(handoffs);
  const involves = (name) => (each) => each.sender === name || each.recipient === name;
  const names = [...colours.keys()].filter((name) => pairs.some(involves(name)));
  const hub = names.find((name) => pairs.every(involves(name)));
  const whole = hub !== undefined || (names.length <= RING.agents && pairs.length <= RING.pairs);
  let choice = null; // a pair, or an agent's name
  let centre = null;
  let listed = [];
  let selected = null;
  let marks = new Map();

  const figure = make("div.figure", { role: "group", ariaLabel: "Diagram", tabIndex: -1 });
  const list = make("div.handoffs", { role: "listbox", tabIndex: 0, ariaLabel: "Hand-offs" });
  const caption = make("p.caption", { role: "status" });
  const everything = make("button", { hidden: true }, "Show all");
  const name = (agent) => agentName(agent, colours.get(agent));

  function row(handoff) {
    const { step, sender, recipient, inferred, next_step: next, text } = handoff;
    const onward = next === null ? make("span.hint", {}, "no later step") : make("span.onward", {}, `then step ${next}`);
    const flag = make("span.flag", { hidden: !marks.has(step) }, "⚑ marked");
    const parts = [make("b", {}, String(step)), name(sender), "→", name(recipient)];
    const top = make("p", {}, ...parts, inferred && make("span.tag", {}, "inferred"), flag, onward);
    const words = make("p.handed", { dir: "auto" }, text || "This step is empty.");
    return make("div.handoff", { id: `handoff-${step}`, role: "option", handoff }, top, words);
  }

  function draw(agent) {
    if (agent === centre) return;
    centre = agent;
    const drawn = whole && hub === undefined ? ring(names, pairs, colours) : spokes(agent, pairs, colours);
    refill(figure, [drawn], drawn.querySelector(".node"));
  }

  function choose(chosen) {
    choice = chosen;
    const isAgent = typeof choice === "string";
    if (isAgent && !whole) draw(choice);
    listed = handoffs.filter(isAgent ? involves(choice) : (each) => !choice || each.pair === choice);
    const groups = [];
    listed.forEach((handoff, at) => {
      if (at % GROUP === 0) groups.push(make("div", { role: "none" }));
      groups.at(-1).append((handoff.row ??= row(handoff)));
    });
    list.replaceChildren(...groups);
    const which = isAgent ? [" from or to ", name(choice)] : choice ? [": ", name(choice.sender), " → ", name(choice.recipient)] : [];
    caption.replaceChildren(count(listed.length, "hand-off"), ...which);
    everything.hidden = !choice;
    follow();
  }

  // The hand-off that the current step makes, or else the last one before it.
  function follow() {
    if (selected) selected.row.ariaSelected = null;
    const stays = listed.includes(selected) && selected.next_step === reader.position && list === document.activeElement;
    if (!stays) selected = listed.findLast(({ step }) => step <= reader.position) ?? listed[0];
    if (!selected) return;
    selected.row.ariaSelected = true;
    list.setAttribute("aria-activedescendant", selected.row.id);
    if (!choice || !centre) draw(whole ? (hub ?? names[0]) : selected.sender);
    for (const button of figure.querySelectorAll("button")) {
      const now = button.choice === selected.pair;
      button.ariaPressed = button.choice === choice;
      button.ariaCurrent = now ? "true" : null;
      button.arrow?.classList.toggle("now", now);
      if (now && !figure.matches(":hover, :focus-within")) button.scrollIntoView({ block: "nearest" });
    }
    selected.row.scrollIntoView({ block: "nearest" });
  }

  function showMarks() {
    marks = page.marks();
    for (const each of handoffs) if (each.row) each.row.querySelector(".flag").hidden = !marks.has(each.step);
  }

  function go(handoff, onward) {
    if (!handoff) return;
    selected.row.ariaSelected = null;
    selected = handoff;
    reader.go((onward ? handoff.next_step : null) ?? handoff.step, { focus: false });
  }

  figure.onclick = ({ target }) => {
    const button = target.closest("button");
    if (button) choose(button.choice === choice ? null : button.choice);
  };
  everything.onclick = () => {
    list.focus();
    choose(null);
  };
  list.onclick = ({ target }) => go(target.closest(".handoff")?.handoff, target.matches(".onward"));
  list.addEventListener("keydown", (event) => {
    const at = listed.indexOf(selected);
    const action = {
      ArrowDown: () => go(listed[at + 1]),
      ArrowUp: () => go(listed[at - 1]),
      ArrowRight: () => go(selected, true),
      ArrowLeft: () => go(selected),
      Home: () => go(listed[0]),
      End: () => go(listed.at(-1)),
      Enter: () => reader.go(selected.next_step === reader.position ? reader.position : selected.step),
    }[event.key];
    if (!action || !plainKey(event)) return;
    event.preventDefault();
    action();
  });

  const inferred = handoffs.filter((each) => each.inferred).length;
  const notes = [
    inferred && `${inferred === handoffs.length ? "All" : inferred.toLocaleString("en")} inferred from the order of speakers (dashed)`,
    handoffs.length && !inferred && "All recorded in the log",
    pairs.some((pair) => pair.inferred && pair.inferred < pair.total) && "* partly inferred",
    !whole && `one of ${count(names.length, "agent")} at a time: choose a name`,
  ];
  const title = make("p", {}, make("b", {}, "Message flow "), make("span.hint", {}, notes.filter(Boolean).join("; ")));
  const element = make("div.view.flow", {}, make("div.view-head", {}, title, ...page.buttons()));
  if (!handoffs.length) {
    const none = make("p.nothing", { tabIndex: -1 }, "Nothing is handed on: one agent speaks, and names no recipient.");
    element.classList.add("idle");
    element.append(none);
    return { element, entry: none, follow() {} };
  }
  element.append(make("div.halves", {}, figure, make("div.listing", {}, make("div.view-head", {}, caption, everything), list)));
  choose(null);
  return { element, entry: list, follow, showMarks };
}
