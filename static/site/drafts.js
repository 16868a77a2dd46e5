// Unsaved text in the browser's storage. Each tab writes under keys of its own, so that none
// overwrites another's, and a page that opens takes over whatever it finds. Each account on this
// browser has its own. Where storage is blocked or full, a draft lasts for its page.

const PAGE = `rashomon:kept:${document.documentElement.dataset.user}:${location.pathname}:`;
const TAB = `#${Math.random().toString(36).slice(2)}`;

export function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const keysUnder = (start) => attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(PAGE + start))) ?? [];

export const keyOfDraft = (name) => PAGE + name + TAB;
export const keepDraft = (name, text) => attempt(() => localStorage.setItem(keyOfDraft(name), text));
export const dropDraft = (name) => attempt(() => localStorage.removeItem(keyOfDraft(name)));

export function draftNames(start) {
  return [...new Set(keysUnder(start).map((key) => key.slice(PAGE.length, key.lastIndexOf("#"))))];
}

// Every tab's draft of this name, made into one by `join`, and from now on this tab's.
export function adoptDraft(name, join) {
  const keys = keysUnder(`${name}#`);
  if (!keys.length) return null;
  const text = join([...new Set(keys.map((key) => localStorage.getItem(key)))]);
  attempt(() => {
    localStorage.setItem(keyOfDraft(name), text);
    keys.filter((key) => key !== keyOfDraft(name)).forEach((key) => localStorage.removeItem(key));
  });
  return text;
}
