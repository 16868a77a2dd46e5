// Search in the whole log, folded and not yet loaded text included.

import { composing } from "./keys.js";
import { highlight, literal, rangeMaker } from "./ranges.js";
import { loadWhole, log, rawOf, setOf, shownOf, steps, unfold } from "./steps.js";

const MOST_HIGHLIGHTED = 2000;
const STEP_NUMBER = /^#(\d+)$/;

export function startSearch(reader) {
  const input = document.getElementById("search");
  const output = document.getElementById("hits");
  let pattern = null;
  let counts = [];
  let at = null; // [step, hit within it]

  const matches = (element) => element.textContent.matchAll(pattern);
  const count = (element) => element.textContent.match(pattern)?.length ?? 0;

  function rangesIn(step, skip, most) {
    const shown = shownOf(step);
    const range = rangeMaker(shown);
    const ranges = [];
    for (const { 0: text, index } of matches(shown)) {
      if (ranges.length >= most) break;
      if (skip-- <= 0) ranges.push(range(index, index + text.length));
    }
    return ranges;
  }

  function paint() {
    // Formatting hides some text, such as a link's address, so both forms are searched.
    counts = steps.map((step) => (pattern ? Math.max(count(rawOf(step)), count(setOf(step))) : 0));
    const ranges = [];
    counts.forEach((hits, number) => {
      reader.rows[number].classList.toggle("found", hits > 0);
      if (hits) ranges.push(...rangesIn(steps[number], 0, MOST_HIGHLIGHTED - ranges.length));
    });
    highlight("found", ranges);
    highlight("found-here", at ? rangesIn(steps[at[0]], at[1], 1) : []);
    output.value = pattern ? summary() : "";
  }

  function summary() {
    const sum = (list) => list.reduce((total, hits) => total + hits, 0);
    const total = sum(counts);
    const found = `${total.toLocaleString("en")} ${total === 1 ? "match" : "matches"}`;
    const partial = log.querySelector("[data-cut]") ? "; some long steps are not searched yet" : "";
    return (at ? `${sum(counts.slice(0, at[0])) + at[1] + 1} of ${found}` : found) + partial;
  }

  function neighbour(direction) {
    const from = at?.[0] === reader.position ? at : [reader.position, direction > 0 ? -1 : 0];
    const within = from[1] + direction;
    if (within >= 0 && within < counts[from[0]]) return [from[0], within];
    for (let moved = 1; moved <= steps.length; moved++) {
      const number = (from[0] + direction * moved + steps.length) % steps.length;
      if (counts[number]) return [number, direction > 0 ? 0 : counts[number] - 1];
    }
    return null;
  }

  async function move(direction) {
    if (!pattern || !(at = neighbour(direction))) return;
    const [number, hit] = at;
    const step = steps[number];
    if (count(shownOf(step)) < counts[number]) step.classList.toggle("show-raw");
    reader.go(number);
    await unfold(step);
    paint();
    const [range] = rangesIn(step, hit, 1);
    if (!range) return;
    range.startContainer.parentElement.closest(".raw > div")?.scrollIntoView({ block: "nearest" });
    const [box, view] = [range.getBoundingClientRect(), log.getBoundingClientRect()];
    if (box.top < view.top || box.bottom > view.bottom) log.scrollTop += box.top - view.top - view.height / 3;
  }

  input.addEventListener("input", async () => {
    const text = input.value.trim();
    const words = text.split(/\s+/).map(literal).join("\\s+");
    pattern = text && !STEP_NUMBER.test(text) ? new RegExp(words, "giu") : null;
    at = null;
    paint();
    const cut = pattern ? [...log.querySelectorAll("[data-cut]")] : [];
    for (const step of cut) if (!(await loadWhole(step))) break;
    if (cut.length) paint();
  });
  input.addEventListener("keydown", (event) => {
    if (composing(event)) return;
    // Escape would empty the box; the matches should stay for n and N.
    if (event.key === "Escape") event.preventDefault();
    if (event.key !== "Enter") return;
    const number = input.value.trim().match(STEP_NUMBER)?.[1];
    if (number === undefined) return move(event.shiftKey ? -1 : 1);
    if (number >= steps.length) return (output.value = `The last step is ${steps.length - 1}.`);
    input.value = "";
    reader.go(Number(number));
  });
  // The first Enter leaves the box, so that the other keys work. Further ones go on from there.
  log.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.ctrlKey && !event.metaKey && event.target.matches(".step")) {
      move(event.shiftKey ? -1 : 1);
    }
  });
  log.addEventListener("reformat", () => pattern && paint());

  return { input, move };
}
