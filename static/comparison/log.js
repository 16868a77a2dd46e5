// Folding, formatting and jumping on the page that sets runs beside a log.

import { formatAround, log, numberOf, steps, unfold } from "../logs/steps.js";

function arrive() {
  const step = steps.find(({ id }) => `#${id}` === location.hash);
  if (!step) return;
  log.querySelector(".current")?.classList.remove("current");
  step.classList.add("current");
  step.closest("details")?.setAttribute("open", "");
  (step.closest(".remarked") ?? step).scrollIntoView();
}

// Only the steps that someone named come formatted. The others follow when they come into view.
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
steps[0].classList.add("current");
addEventListener("hashchange", arrive);
arrive();
