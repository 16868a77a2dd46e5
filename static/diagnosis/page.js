// Ties a diagnosis to its log: marks the blamed steps and the quoted words, and jumps to a step.

import { highlight, literal, rangeMaker } from "../logs/ranges.js";
import { formatAround, log, numberOf, shownOf, steps, unfold } from "../logs/steps.js";

const LONGEST_LIT = 1000;
const diagnosis = document.getElementById("diagnosis");
const isBeside = () => getComputedStyle(log.parentElement).position === "sticky";
const stepAt = (hash) => steps.find(({ id }) => `#${id}` === hash);

function show(step, { open = true } = {}) {
  log.querySelector(".current")?.classList.remove("current");
  step.classList.add("current");
  if (open) unfold(step);
  if (isBeside()) log.scrollTop = step.offsetTop;
  else if (open) step.scrollIntoView();
}

// Formatting can change the words, as it does Markdown's marks. Such a quotation stays unlit.
function lightQuotations() {
  const ranges = [...diagnosis.querySelectorAll(".quoted")].flatMap((quoted) => {
    const text = shownOf(stepAt(quoted.querySelector("a").hash));
    const words = quoted.querySelector("blockquote").textContent.slice(0, LONGEST_LIT).trim();
    const found = new RegExp(words.split(/\s+/).map(literal).join("\\s+"), "i").exec(text.textContent);
    return found ? [rangeMaker(text)(found.index, found.index + found[0].length)] : [];
  });
  highlight("quoted", ranges);
}

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) formatAround(numberOf(target));
  }
});

for (const step of steps) {
  if (!step.matches(".formatted")) watcher.observe(step);
  const button = step.querySelector(".fold");
  button?.removeAttribute("tabindex");
  button?.addEventListener("click", () => unfold(step, step.classList.contains("folded")));
}

const blamed = [...diagnosis.querySelectorAll(".blame[data-step]")];
for (const { id, dataset } of blamed) {
  const tag = { className: "tag bad", href: `#${id}`, textContent: `blamed · rank ${dataset.rank}` };
  steps[dataset.step].querySelector("header").append(Object.assign(document.createElement("a"), tag));
}

// Beside the log, the diagnosis keeps its place. Above it, the browser's own jump can be undone.
diagnosis.addEventListener("click", (event) => {
  const hash = event.target.closest("a")?.getAttribute("href");
  const step = stepAt(hash);
  if (!step || !isBeside() || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.replaceState(null, "", hash);
  show(step);
  step.focus({ preventScroll: true });
});
addEventListener("hashchange", () => stepAt(location.hash) && show(stepAt(location.hash)));
log.addEventListener("reformat", lightQuotations);

const asked = stepAt(location.hash);
show(asked ?? steps[blamed[0]?.dataset.step ?? 0], { open: Boolean(asked) });
lightQuotations();
