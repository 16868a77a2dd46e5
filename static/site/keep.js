// Keeps what is typed in a data-keep form until the server has said that it is saved: through a
// reload, a closed tab or an expired sign-in. Each account on this browser has its own copy.

const SENT = "rashomon:sent";
const keyOf = (field) => `rashomon:kept:${document.documentElement.dataset.user}:${location.pathname}:${field.id || field.name}`;
const keysOf = (form) => [...form.querySelectorAll("textarea, input[data-keep]")].map(keyOf);

function attempt(action) {
  try {
    action();
  } catch {
    // Storage is blocked or full, and the form works as any other.
  }
}

// For a form that saves without leaving its page.
export function forget(field) {
  attempt(() => localStorage.removeItem(keyOf(field)));
  if (field.previousElementSibling?.matches(".kept")) field.previousElementSibling.remove();
}

function restore(field) {
  const kept = localStorage.getItem(keyOf(field));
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
    attempt(() => restore(field));
    field.addEventListener("input", () => attempt(() => localStorage.setItem(keyOf(field), field.value)));
  }
  // An input with data-keep says what the text is about, so it comes back only with the text.
  for (const input of form.querySelectorAll("input[data-keep]")) {
    attempt(() => form.querySelector(".kept") && (input.value = localStorage.getItem(keyOf(input)) ?? input.value));
    form.addEventListener("input", () => attempt(() => localStorage.setItem(keyOf(input), input.value)));
  }
  form.addEventListener("submit", (event) => {
    if (!event.defaultPrevented) attempt(() => sessionStorage.setItem(SENT, JSON.stringify(keysOf(form))));
  });
}
