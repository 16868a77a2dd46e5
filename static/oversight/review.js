// One author's submitted marks, kept in step with the log.

import { followMarked } from "../logs/following.js";
import { reader } from "../logs/reader.js";
import { steps } from "../logs/steps.js";
import "../site/keep.js";

const marked = JSON.parse(document.getElementById("marked").textContent);
const tag = () => Object.assign(document.createElement("span"), { className: "tag bad", textContent: "marked" });

for (const number of marked) {
  steps[number].classList.add("faulted");
  steps[number].firstElementChild.append(tag());
  reader.rows[number].append(tag());
}

followMarked(marked, "mark-");
document.querySelector(".side :is(.errorlist, .error, .kept)")?.closest("form").scrollIntoView();
