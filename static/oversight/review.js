// One author's submitted marks, kept in step with the log.

import { bind } from "../logs/keys.js";
import { reader, startReader } from "../logs/reader.js";
import { log, steps } from "../logs/steps.js";
import "../site/keep.js";

const marked = JSON.parse(document.getElementById("marked").textContent);
const tag = () => Object.assign(document.createElement("span"), { className: "tag bad", textContent: "marked" });

for (const number of marked) {
  steps[number].classList.add("faulted");
  steps[number].firstElementChild.append(tag());
  reader.rows[number].append(tag());
}

log.addEventListener("move", () => {
  document.querySelector(".submitted.current")?.classList.remove("current");
  const card = document.getElementById(`mark-${reader.position}`);
  card?.classList.add("current");
  if ("ready" in document.body.dataset) card?.scrollIntoView({ block: "nearest" });
});

bind("Next or previous marked step", {
  "]": () => reader.goAmong(marked, 1),
  "[": () => reader.goAmong(marked, -1),
});
startReader(marked[0]);
document.querySelector(".side :is(.errorlist, .error, .kept)")?.closest("form").scrollIntoView();
