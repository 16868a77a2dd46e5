// Editing a step's texts by points. A draft stays in the browser until it is saved or discarded.

import { adoptDraft, draftNames, dropDraft, keepDraft } from "../site/drafts.js";
import { cards, complain, dataOf, send } from "./cards.js";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const formOf = (card) => card.querySelector(".editor");
const nameOf = (card) => `edit-${card.dataset.step}`;

// Drafts from several tabs become one, with every different point.
function joined(texts) {
  const drafts = texts.map((text) => JSON.parse(text));
  const part = (name) => {
    const points = drafts.flatMap((draft) => draft.points[name]);
    return [name, [...new Map(points.map((point) => [JSON.stringify(point), point])).values()]];
  };
  return JSON.stringify({ seen: drafts[0].seen, points: Object.fromEntries(Object.keys(drafts[0].points).map(part)) });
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
  keepDraft(nameOf(card), JSON.stringify(draftOf(formOf(card))));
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
  dropDraft(nameOf(card));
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
  const draft = JSON.parse(adoptDraft(nameOf(card), joined));
  if (!draft) return;
  fill(card, draft);
  formOf(card).dataset.typed = "";
  formOf(card).prepend(make("p", { className: "notice", textContent: "This is what you typed earlier, and it is not saved yet." }));
}

// A step can leave the gold while its edit is unsaved.
export function showOrphanedDrafts() {
  for (const name of draftNames("edit-").filter((name) => !cards.some((card) => nameOf(card) === name))) {
    const { points } = JSON.parse(adoptDraft(name, joined));
    const notice = make("div", { className: "notice card" });
    const onclick = () => {
      dropDraft(name);
      notice.remove();
    };
    notice.append(
      make("p", { textContent: `Step ${name.slice(5)} is no longer in the gold. This was your unsaved edit of it:` }),
      ...Object.values(points).flat().map(({ text }) => make("p", { className: "verbatim", dir: "auto", textContent: text })),
      make("button", { className: "link", textContent: "Discard it", onclick }),
    );
    document.getElementById("said").after(notice);
  }
}
