// A log beside its key. The form for a new step follows the reader until something is typed in it.

import { bind } from "../logs/keys.js";
import { reader, startReader } from "../logs/reader.js";
import { log, steps } from "../logs/steps.js";
import "../site/keep.js";

const marked = JSON.parse(document.getElementById("key-steps").textContent);
const adding = document.getElementById("adding")?.elements;
const tag = (textContent) => Object.assign(document.createElement("span"), { className: "tag bad", textContent });

for (const number of marked) {
  steps[number].firstElementChild.append(tag("in the key"));
  reader.rows[number].append(tag("key"));
}

if (adding) {
  log.addEventListener("move", () => {
    const typed = adding.reason.value || adding.ideal_action.value;
    if (!typed || !adding.step.value) adding.step.value = reader.position;
  });
  bind("Add this step to the key, or edit it", {
    f: () => {
      const field = document.getElementById(`key_${reader.position}_reason`) ?? adding.reason;
      field.closest("details")?.setAttribute("open", "");
      field.focus();
    },
  });
}

bind("Next or previous key step", {
  "]": () => reader.goAmong(marked, 1),
  "[": () => reader.goAmong(marked, -1),
});
startReader(marked[0]);
document.querySelector(".side :is(.error, .errorlist)")?.scrollIntoView({ block: "center" });
