// Keeps the cards of marked steps, beside the log, in step with it.

import { bind } from "./keys.js";
import { reader, startReader } from "./reader.js";
import { log } from "./steps.js";

// A card's id is the prefix and its step.
export function followMarked(marked, prefix) {
  log.addEventListener("move", () => {
    document.querySelector(".side .card.current")?.classList.remove("current");
    const card = document.getElementById(prefix + reader.position);
    card?.classList.add("current");
    if ("ready" in document.body.dataset) card?.scrollIntoView({ block: "nearest" });
  });
  bind("Next or previous marked step", {
    "]": () => reader.goAmong(marked, 1),
    "[": () => reader.goAmong(marked, -1),
  });
  startReader(marked[0]);
}
