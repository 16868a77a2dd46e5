// Keeps what is typed in a data-keep form until the server has said that it is saved: through a
// reload, a closed tab, a second tab or an expired sign-in.

import { adoptDraft, attempt, dropDraft, keepDraft, keyOfDraft } from "./drafts.js";

const SENT = "rashomon:sent";
const nameOf = (field) => field.id || field.name;
const keysOf = (form) => [...form.querySelectorAll("textarea, input[data-keep]")].map(nameOf).map(keyOfDraft);

// A text that another holds whole is an earlier state of it.
const joined = (texts) => texts.filter((text) => !texts.some((other) => other !== text && other.includes(text))).join("\n\n");

// For a form that saves without leaving its page.
export function forget(field) {
  dropDraft(nameOf(field));
  if (field.previousElementSibling?.matches(".kept")) field.previousElementSibling.remove();
}

function restore(field) {
  const kept = adoptDraft(nameOf(field), joined);
  if (kept === null || kept === field.value) return;
  field.value = kept;
  const note = Object.assign(document.createElement("div"), {
    className: "notice kept",
    textContent: "This is what you typed earlier, and it is not saved yet. ",
  });
  const discard = Object.assign(document.createElement("button"), {
    type: "button",
    className: "link",
    textContent: "Discard it",
  });
  discard.onclick = () => {
    forget(field);
    field.value = field.defaultValue;
  };
  note.append(discard);
  field.before(note);
  field.closest("details")?.setAttribute("open", "");
}

attempt(() => {
  const sent = JSON.parse(sessionStorage.getItem(SENT) ?? "[]");
  sessionStorage.removeItem(SENT);
  if (document.querySelector(".flash.success")) sent.forEach((key) => localStorage.removeItem(key));
});

for (const form of document.querySelectorAll("form[data-keep]")) {
  for (const field of form.querySelectorAll("textarea")) {
    restore(field);
    field.addEventListener("input", () => keepDraft(nameOf(field), field.value));
  }
  // An input with data-keep says what the text is about, so it comes back only with the text.
  for (const input of form.querySelectorAll("input[data-keep]")) {
    const kept = adoptDraft(nameOf(input), (values) => values[0]);
    if (kept !== null && form.querySelector(".kept")) input.value = kept;
    form.addEventListener("input", () => keepDraft(nameOf(input), input.value));
  }
  form.addEventListener("submit", (event) => {
    if (!event.defaultPrevented) attempt(() => sessionStorage.setItem(SENT, JSON.stringify(keysOf(form))));
  });
}
