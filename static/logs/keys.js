// Single-key shortcuts, and the dialog that lists them.

const SETTING = "rashomon:single-keys";
const actions = new Map();
const dialog = document.getElementById("keys");
const enabled = document.getElementById("single-keys");

export function describe(keys, description) {
  const term = document.createElement("dt");
  for (const key of keys) {
    term.append(Object.assign(document.createElement("kbd"), { textContent: key }), " ");
  }
  const text = Object.assign(document.createElement("dd"), { textContent: description });
  dialog.querySelector("dl").append(term, text);
}

export function bind(description, bindings) {
  for (const [key, action] of Object.entries(bindings)) actions.set(key, action);
  describe(Object.keys(bindings), description);
}

// Safari ends a composition before it reports the key that ended it, which then has code 229.
export const composing = (event) => event.isComposing || event.keyCode === 229;

function keyOf(event) {
  // On a Cyrillic or Greek layout, go by where the key is. Caps Lock changes nothing.
  const letter = /^[a-z]$/i.test(event.key)
    ? event.key
    : /^\p{L}$/u.test(event.key) && event.code.match(/^Key(.)$/)?.[1];
  if (!letter) return event.key;
  return event.shiftKey ? letter.toUpperCase() : letter.toLowerCase();
}

addEventListener("keydown", (event) => {
  const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const typing = event.target.matches?.("textarea, select, input:not([type=radio], [type=checkbox])");
  if (chord || typing || composing(event) || !enabled.checked) return;
  const action = actions.get(keyOf(event));
  if (!action || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  action();
});

export const showKeys = () => dialog.showModal();

try {
  enabled.checked = localStorage.getItem(SETTING) !== "off";
  enabled.onchange = () => localStorage.setItem(SETTING, enabled.checked ? "on" : "off");
} catch {
  // Storage is blocked, so the choice lasts for this page.
}
