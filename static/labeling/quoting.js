// Quoting a passage: select it in the log or, by keyboard, in a dialog with the step's text.

import { bind } from "../logs/keys.js";
import { highlight, literal, rangeMaker } from "../logs/ranges.js";
import { reader } from "../logs/reader.js";
import { loadWhole, log, numberOf, rawOf, shownOf } from "../logs/steps.js";

const LONGEST_MATCHED = 2000;
const floating = document.getElementById("quote-selection");
const dialog = document.getElementById("quote-dialog");
const picker = dialog.querySelector("textarea");

// Where a passage is in a text, allowing for the marks and spaces that formatting changes.
function locate(passage, text) {
  const exact = text.indexOf(passage);
  if (exact >= 0) return [exact, exact + passage.length];
  const letters = [...passage.replace(/[\s*`#|]/g, "")];
  if (!letters.length || letters.length > LONGEST_MATCHED) return null;
  const found = text.match(new RegExp(letters.map(literal).join("[\\s*`#|]*"), "u"));
  return found && [found.index, found.index + found[0].length];
}

function selected() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0).cloneRange();
  const start = range.startContainer;
  const step = (start instanceof Element ? start : start.parentElement).closest(".step");
  if (!step) return null;
  // A triple click or a long drag runs past the step's text.
  const text = shownOf(step);
  if (!text.contains(range.startContainer)) range.setStart(text, 0);
  if (!text.contains(range.endContainer)) range.setEnd(text, text.childNodes.length);
  const passage = range.toString().trim();
  return passage ? { step, passage, range } : null;
}

export function startQuoting(work, marks) {
  const save = (quote) => quote && marks.edit(reader.position, { quote, failure: true });

  async function quote() {
    if (!work.annotation.editable) return;
    const { step, passage } = selected() ?? {};
    if (!step) return pick();
    const raw = rawOf(step).textContent;
    const span = locate(passage, raw);
    reader.go(numberOf(step), { scroll: false });
    save(span ? raw.slice(...span) : passage);
    getSelection().removeAllRanges();
  }

  async function pick() {
    if (reader.step.hasAttribute("data-cut")) await loadWhole(reader.step);
    picker.value = rawOf(reader.step).textContent;
    dialog.showModal();
    picker.setSelectionRange(0, 0);
    picker.scrollTop = 0;
  }

  function accept() {
    save(picker.value.slice(picker.selectionStart, picker.selectionEnd).trim());
    dialog.close();
  }

  function showQuote() {
    const { quote: passage, failure } = marks.get(reader.position);
    const text = shownOf(reader.step);
    const span = passage && failure && locate(passage, text.textContent);
    highlight("quoted", span ? [rangeMaker(text)(...span)] : []);
  }

  function offer() {
    const box = work.annotation.editable && selected()?.range.getBoundingClientRect();
    floating.hidden = !box;
    if (!box) return;
    floating.style.left = `${Math.max(8, Math.min(box.right - 60, innerWidth - 140))}px`;
    floating.style.top = `${Math.min(box.bottom + 6, log.getBoundingClientRect().bottom - 40)}px`;
  }

  // Not readonly, because browsers show no caret in a field that is.
  picker.addEventListener("beforeinput", (event) => event.preventDefault());
  picker.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    accept();
  });
  dialog.querySelector("[value=quote]").onclick = accept;
  document.addEventListener("selectionchange", () => (floating.hidden = true));
  for (const name of ["pointerup", "keyup", "scrollend", "contextmenu"]) {
    log.addEventListener(name, () => setTimeout(offer));
  }
  for (const button of [floating, document.getElementById("pick-quote")]) {
    button.onmousedown = (event) => event.preventDefault(); // keeps the selection
    button.onclick = quote;
  }
  for (const name of ["move", "reformat"]) log.addEventListener(name, showQuote);
  marks.addEventListener("change", showQuote);
  bind("Quote the selection, or pick a passage", { q: quote });
}
