// The steps on the page: their text, formatting and folding. See annotate/logs/reading.py.

import { explain, request } from "../site/api.js";

const CHUNK = 50;
const PIECE = 20_000;

export const log = document.getElementById("log");
export const steps = [...log.querySelectorAll(".step")];
const chunks = new Map();
const wholes = new Map();

export const numberOf = (element) => Number(element.id.slice("step-".length));
export const rawOf = (step) => step.querySelector(".raw");
export const setOf = (step) => step.querySelector(".set");
export const shownOf = (step) => (step.matches(".formatted:not(.show-raw)") ? setOf : rawOf)(step);

const fetchSteps = (query) => request("GET", `${log.dataset.steps}?${new URLSearchParams(query)}`);

function format(step, html) {
  const selection = getSelection();
  const selecting = !selection.isCollapsed && step.contains(selection.anchorNode);
  if (html === null || selecting || step.matches(".formatted, [data-cut]")) return;
  setOf(step).innerHTML = html;
  step.classList.add("formatted");
}

function keepingPlace(change) {
  const { top, bottom } = log.getBoundingClientRect();
  const current = log.querySelector(".current");
  const before = current.getBoundingClientRect();
  change();
  if (before.bottom > top && before.top < bottom) {
    log.scrollTop += current.getBoundingClientRect().top - before.top;
  }
  log.dispatchEvent(new Event("reformat"));
}

function formatChunk(chunk) {
  if (chunk < 0 || chunk * CHUNK >= steps.length || chunks.has(chunk)) return chunks.get(chunk);
  const start = chunk * CHUNK;
  const loading = fetchSteps({ start, count: CHUNK }).then(({ ok, data }) => {
    if (!ok) return chunks.delete(chunk); // the plain text stays, and the next move tries again
    keepingPlace(() => data.steps.forEach(({ html }, at) => format(steps[start + at], html)));
  });
  chunks.set(chunk, loading);
  return loading;
}

export async function formatAround(number) {
  for (const offset of [0, 1, -1, 2, -2]) await formatChunk(Math.floor(number / CHUNK) + offset);
}

// In pieces, so that the browser lays out only the part of a huge step that is in view.
function* pieces(text) {
  for (let start = 0, end; start < text.length; start = end) {
    const line = text.indexOf("\n", start + PIECE);
    end = line >= 0 && line < start + 2 * PIECE ? line + 1 : start + 2 * PIECE;
    if (text.codePointAt(end - 1) > 0xffff) end += 1;
    yield Object.assign(document.createElement("div"), { textContent: text.slice(start, end) });
  }
}

export function loadWhole(step) {
  if (!step.hasAttribute("data-cut")) return Promise.resolve(true);
  if (wholes.has(step)) return wholes.get(step);
  const loading = fetchSteps({ start: numberOf(step), count: 1, whole: true }).then((reply) => {
    wholes.delete(step);
    if (!reply.ok) {
      const button = step.querySelector(".fold");
      button.dataset.label ??= button.textContent;
      button.textContent = `${explain(reply)} Try again`;
      return false;
    }
    const [{ text, html }] = reply.data.steps;
    rawOf(step).replaceChildren(...pieces(text));
    step.removeAttribute("data-cut");
    format(step, html);
    return true;
  });
  wholes.set(step, loading);
  return loading;
}

export function setFolded(step, folded) {
  const button = step.querySelector(".fold");
  if (!button) return;
  button.dataset.label ??= button.textContent;
  step.classList.toggle("folded", folded);
  button.textContent = folded ? button.dataset.label : "Fold";
  button.ariaExpanded = !folded;
}

export async function unfold(step, open = true) {
  if (step.hasAttribute("data-cut") && !(await loadWhole(step))) return;
  setFolded(step, !open);
  if (!open) step.scrollIntoView({ block: "nearest" });
}
