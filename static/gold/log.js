// A log's results: consensus as heat on the steps, kept in step with the ranked failures.

import { followMarked } from "../logs/following.js";
import { reader } from "../logs/reader.js";
import { steps } from "../logs/steps.js";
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

followMarked(marked, "gold-");
