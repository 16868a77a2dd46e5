// Editing a step's texts by points. A draft stays in the browser until it is saved or discarded.

import { complain, dataOf, send } from "./cards.js";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const formOf = (card) => card.querySelector(".editor");
const keyOf = (card) => `rashomon:edit:${document.documentElement.dataset.user}:${location.pathname}:${card.dataset.step}`;

function stored(action) {
  try {
    return action();
  } catch {
    return null; // Storage is blocked or full, so the draft lasts for this page.
  }
}

function addPoint(card, fieldset, { text, sources }) {
  const name = `${fieldset.querySelector("legend").textContent}, point ${fieldset.querySelectorAll("textarea").length + 1}`;
  const field = make("textarea", { value: text, dir: "auto", ariaLabel: name });
  const ticks = make("div", { className: "inline", role: "group", ariaLabel: `Sources of ${name}` });
  for (const annotator of dataOf(card).annotators) {
    const tick = make("input", { type: "checkbox", checked: sources.includes(annotator) });
    tick.dataset.cites = annotator;
    ticks.appendChild(make("label", { className: "check" })).append(tick, annotator);
  }
  const point = make("div", { className: "draft-point" });
  point.append(field, ticks);
  fieldset.querySelector("[data-add]").before(point);
  return field;
}

function draftOf(form) {
  const pointOf = (point) => ({
    text: point.querySelector("textarea").value,
    sources: [...point.querySelectorAll(":checked")].map((tick) => tick.dataset.cites),
  });
  const part = (fieldset) => [fieldset.dataset.part, [...fieldset.querySelectorAll(".draft-point")].map(pointOf)];
  return { seen: form.dataset.seen, points: Object.fromEntries([...form.querySelectorAll("fieldset")].map(part)) };
}

function keep(card) {
  formOf(card).dataset.typed = "";
  stored(() => localStorage.setItem(keyOf(card), JSON.stringify(draftOf(formOf(card)))));
}

function fill(card, { seen, points }) {
  const form = formOf(card);
  form.replaceChildren(document.getElementById("editor").content.cloneNode(true));
  form.dataset.seen = seen;
  for (const fieldset of form.querySelectorAll("fieldset")) {
    const blank = { text: "", sources: [] };
    const given = points[fieldset.dataset.part];
    for (const point of given.length ? given : [blank]) addPoint(card, fieldset, point);
    fieldset.querySelector("[data-add]").onclick = () => addPoint(card, fieldset, blank).focus();
  }
  form.querySelector("[data-close]").onclick = () => closeEditor(card);
  form.querySelector("[data-discard]").onclick = () => {
    if (!("typed" in form.dataset) || confirm("Discard what you typed here?")) drop(card);
  };
  form.oninput = () => keep(card);
  form.onsubmit = (event) => {
    event.preventDefault();
    save(card);
  };
  form.hidden = false;
}

function drop(card) {
  stored(() => localStorage.removeItem(keyOf(card)));
  delete formOf(card).dataset.typed;
  closeEditor(card);
}

async function save(card) {
  const form = formOf(card);
  const sent = draftOf(form);
  const reply = await send(card, "edit", { seen: sent.seen, ...sent.points }, "Saved and approved.");
  if (reply.ok && JSON.stringify(draftOf(form)) === JSON.stringify(sent)) return drop(card);
  if (reply.ok) {
    form.dataset.seen = reply.data.seen; // they typed on while it was being saved
    keep(card);
  } else if (reply.data.code === "changed" && reply.shown) {
    // Only now have they been told of the change, so only now may the draft stand on it.
    fill(card, { ...draftOf(form), seen: dataOf(card).seen });
    keep(card);
    form.querySelector("textarea").focus({ preventScroll: true });
    complain(card, `${reply.data.detail} What you typed is still here.`);
  }
}

export function openEditor(card) {
  const form = formOf(card);
  if (!("typed" in form.dataset)) fill(card, dataOf(card));
  form.hidden = false;
  form.querySelector("textarea").focus({ preventScroll: true });
  form.scrollIntoView({ block: "nearest" });
}

export function closeEditor(card) {
  const focused = formOf(card).contains(document.activeElement);
  formOf(card).hidden = true;
  if (focused) card.focus({ preventScroll: true });
}

export function hasDraft(card) {
  return "typed" in formOf(card).dataset;
}

export function restoreDraft(card) {
  const draft = stored(() => JSON.parse(localStorage.getItem(keyOf(card))));
  if (!draft) return;
  fill(card, draft);
  formOf(card).dataset.typed = "";
  formOf(card).prepend(make("p", { className: "notice", textContent: "This is what you typed earlier, and it is not saved yet." }));
}
