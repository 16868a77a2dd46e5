// The review of one log, by keys and buttons.

import { bind, composing, describe, showKeys } from "../logs/keys.js";
import { forget } from "../site/keep.js";
import { allSent, cards, complain, dataOf, send } from "./cards.js";
import { closeEditor, hasDraft, openEditor, restoreDraft, showOrphanedDrafts } from "./editing.js";
import "./lighting.js";

let current;

function select(card) {
  current?.classList.remove("current");
  current = card;
  card.classList.add("current");
}

function go(card) {
  if (!card) return;
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "start" });
  select(card);
  history.replaceState(null, "", `#${card.id}`);
}

const deeds = {
  approve(card) {
    if (!hasDraft(card)) return send(card, "approve", { seen: dataOf(card).seen }, "Approved.");
    openEditor(card);
    complain(card, "You have an edit of this step that is not saved. Save it or discard it first.");
  },
  unapprove: (card) => send(card, "unapprove", {}, "The approval is undone."),
  choose: (card, { key }) => send(card, "choose", { seen: dataOf(card).seen, key }, "Chosen and approved."),
  "merge-again": (card) => send(card, "merge-again", {}),
  edit: openEditor,
  comment(card) {
    card.querySelector(".commenting").hidden = false;
    card.querySelector(".commenting textarea").focus();
  },
};

async function sendComment(card, field) {
  const text = field.value;
  const { ok } = await send(card, "comment", { text }, "The comment is added.");
  if (!ok || field.value !== text) return;
  field.value = "";
  forget(field);
  if (field.form.contains(document.activeElement)) card.focus({ preventScroll: true });
  field.form.hidden = true;
}

function typingKeys(card, event) {
  const form = event.target.closest("form");
  if (!form || composing(event)) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.requestSubmit();
  } else if (event.key === "Escape") {
    if (form.matches(".editor") && !hasDraft(card)) closeEditor(card);
    if (form.matches(".commenting")) form.hidden = !form.querySelector("textarea").value;
    card.focus({ preventScroll: true });
  }
}

for (const card of cards) {
  card.addEventListener("focusin", () => select(card));
  card.addEventListener("keydown", (event) => typingKeys(card, event));
  card.addEventListener("click", (event) => {
    const button = event.target.closest("[data-do]");
    // The second click of a double click would land on the button that undoes the first.
    if (button && event.detail < 2) deeds[button.dataset.do](card, button.dataset);
  });
  const field = card.querySelector(".commenting textarea");
  if (!field) continue;
  field.form.hidden = !field.value;
  const submit = (event) => {
    event.preventDefault();
    sendComment(card, field);
  };
  field.form.addEventListener("submit", submit, { capture: true }); // before keep.js sees it
  restoreDraft(card);
}

showOrphanedDrafts();

const move = (by) => () => go(cards[cards.indexOf(current) + by]);
const leave = (selector) => () => allSent().then(() => document.querySelector(selector)?.click());
const onCurrent = (deed) => () => deeds[deed](current);

bind("Next or previous step", { j: move(1), k: move(-1) });
if (document.querySelector(".commenting")) {
  bind("Approve", { a: onCurrent("approve") });
  bind("Undo the approval", { u: onCurrent("unapprove") });
  bind("Edit", { e: onCurrent("edit") });
  bind("Merge again", { m: onCurrent("merge-again") });
  bind("Comment", { c: onCurrent("comment") });
  describe(["Ctrl", "Enter"], "Save the edit or comment");
  describe(["Esc"], "Stop typing, and keep the text");
}
bind("Other versions and history", { v: () => current?.querySelector("summary")?.click() });
describe(["Tab"], "Go to a point, to light its sources");
bind("The step in the whole log", { l: leave(".current [data-whole-log]") });
bind("Next log in the queue", { n: leave(document.getElementById("next-log") ? "#next-log" : "#to-queue") });
bind("These keys", { "?": showKeys });
document.getElementById("show-keys").onclick = showKeys;

const linked = cards.find((card) => location.hash === `#${card.id}`);
if (linked) go(linked);
else if (cards.length) select(cards[0]);
document.body.dataset.ready = "";
