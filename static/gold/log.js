// A log's results: consensus as heat on the steps, kept in step with the ranked failures.

import { bind } from "../logs/keys.js";
import { reader, startReader } from "../logs/reader.js";
import { log, steps } from "../logs/steps.js";
import "../site/live.js";

const heats = JSON.parse(document.getElementById("heats").textContent);
const marked = heats.map(([number]) => number);

for (const [number, heat] of heats) {
  const votes = document.querySelector(`#gold-${number} h3 .tag`);
  steps[number].classList.add(`heat${heat}`);
  steps[number].firstElementChild.append(votes.cloneNode(true));
  const short = votes.cloneNode(true);
  short.textContent = votes.textContent.replace(/ of (\S+).*/, "/$1");
  reader.rows[number].append(short);
}

log.addEventListener("move", () => {
  document.querySelector(".gold.current")?.classList.remove("current");
  const card = document.getElementById(`gold-${reader.position}`);
  card?.classList.add("current");
  if ("ready" in document.body.dataset) card?.scrollIntoView({ block: "nearest" });
});

bind("Next or previous marked step", {
  "]": () => reader.goAmong(marked, 1),
  "[": () => reader.goAmong(marked, -1),
});
startReader(marked[0]);
