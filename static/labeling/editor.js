// The panel that edits the current step's mark, and the flags that show marks elsewhere.

import { bind } from "../logs/keys.js";
import { reader } from "../logs/reader.js";
import { log, steps } from "../logs/steps.js";

const form = document.getElementById("editor");
const { failure, reason, ideal_action: idealAction, category, decisive } = form.elements;
const byId = (id) => document.getElementById(id);

export function startEditor(work, marks) {
  let flagged = [];
  let shownStep = null;

  const edit = (changes) => work.annotation.editable && marks.edit(reader.position, changes);
  const current = () => marks.get(reader.position);

  function showMark() {
    const mark = current();
    const { editable } = work.annotation;
    if (shownStep !== reader.position) {
      shownStep = reader.position;
      const agent = reader.step.querySelector(".agent").cloneNode(true);
      const link = Object.assign(document.createElement("a"), { href: `#step-${shownStep}` });
      link.append(`Step ${shownStep} · `, agent);
      byId("editing").replaceChildren(link);
    }
    form.classList.toggle("failure", mark.failure);
    failure.value = mark.failure ? "yes" : "no";
    for (const field of [reason, idealAction]) {
      if (field.value !== mark[field.name]) field.value = mark[field.name];
      field.readOnly = !editable;
    }
    if (![...category.options].some((option) => option.value === mark.category)) {
      category.add(new Option(mark.category, mark.category)); // retired since it was chosen
    }
    category.value = mark.category;
    decisive.checked = mark.decisive;
    for (const control of [...failure, category, decisive, byId("pick-quote")]) {
      control.disabled = !editable;
    }
    byId("kept").hidden = mark.failure || !(mark.reason || mark.ideal_action);
    Object.assign(byId("quote"), { hidden: !mark.quote, textContent: mark.quote });
    byId("drop-quote").hidden = !mark.quote || !editable;
    byId("no-failure").disabled = !editable;
  }

  function showFlags() {
    const marked = marks.marked;
    for (const number of new Set([...flagged, ...marked])) {
      for (const element of [steps[number], reader.rows[number]]) {
        element.classList.toggle("marked", marked.includes(number));
      }
    }
    const list = byId("marks");
    if (String(flagged) !== String(marked)) list.replaceChildren(...marked.map(markLink));
    marked.forEach((number, at) => {
      list.children[at].querySelector("span").textContent =
        marks.get(number).reason.slice(0, 120) || "No reason yet";
    });
    byId("no-marks").hidden = marked.length > 0;
    flagged = marked;
  }

  // Filling in any field says that the step is a failure; emptying one says nothing.
  const fill = (name, value) => edit(value ? { [name]: value, failure: true } : { [name]: value });

  function markAndFocus(field) {
    edit({ failure: true });
    field.focus();
  }

  form.addEventListener("input", ({ target }) => {
    if (target.name === "failure") edit({ failure: target.value === "yes" });
    else fill(target.name, target === decisive ? target.checked : target.value);
  });
  // Until the list is left, letters choose from it and are no shortcuts.
  category.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    reader.step.focus({ preventScroll: true });
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  // After a click, typing must go to the reason and not be taken for shortcuts.
  failure[0].closest("label").addEventListener("pointerup", () => setTimeout(() => reason.focus()));
  byId("previous").onclick = () => reader.go(reader.position - 1, { focus: false });
  byId("following").onclick = () => reader.go(reader.position + 1, { focus: false });
  byId("drop-quote").onclick = () => edit({ quote: "" });
  log.addEventListener("move", showMark);
  work.addEventListener("change", showMark);
  marks.addEventListener("change", () => {
    showFlags();
    showMark();
  });

  bind("Mark as a failure, and write why", { f: () => markAndFocus(reason) });
  bind("Write the ideal action", { i: () => markAndFocus(idealAction) });
  bind("No failure; the text is kept", { x: () => edit({ failure: false }) });
  bind("Choose a category, then Enter", { c: () => markAndFocus(category) });
  bind("Decisive or not", { d: () => fill("decisive", !current().decisive) });
  bind("Next or previous mark", {
    "]": () => reader.goAmong(marks.marked, 1),
    "[": () => reader.goAmong(marks.marked, -1),
  });
}

function markLink(number) {
  const link = Object.assign(document.createElement("a"), { href: `#step-${number}` });
  const step = Object.assign(document.createElement("b"), { textContent: `⚑ ${number} ` });
  link.append(step, document.createElement("span"));
  const item = document.createElement("li");
  item.append(link);
  return item;
}
