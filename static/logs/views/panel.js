// Shows one view at a time in the panel, and keeps it in step with the log.

import { explain, request } from "../../site/api.js";
import { make } from "./elements.js";
import { flowView } from "./flow.js";
import { givenView } from "./given.js";
import { timelineView } from "./timeline.js";

const MAKERS = { timeline: timelineView, flow: flowView, given: givenView };

export function openViews({ panel, status, reader, log }) {
  const made = new Map();
  let wanted = null;
  let active = null;

  const page = {
    reader,

    async fetch(name, query = {}) {
      const reply = await request("GET", `${panel.dataset[name]}?${new URLSearchParams(query)}`);
      if (!reply.ok) throw new Error(explain(reply));
      return reply.data;
    },

    trouble: (error, again) => [`${error.message} `, make("button.link", { onclick: again }, "Try again")],

    // Read from the outline, so that a view can show no mark that the page does not.
    marks() {
      const marks = new Map();
      for (const found of document.querySelectorAll("#outline a.marked, #outline a > .tag")) {
        const number = Number(found.closest("a").hash.slice("#step-".length));
        marks.set(number, found.matches(".tag") ? found.textContent : "");
      }
      return marks;
    },

    buttons() {
      const taller = make("button.taller", { ariaPressed: panel.matches(".tall") }, "Taller");
      taller.onclick = () => {
        const tall = panel.classList.toggle("tall");
        for (const each of panel.querySelectorAll(".taller")) each.ariaPressed = tall;
      };
      const close = () => document.querySelector("[data-view][aria-expanded=true]").click();
      return [taller, make("button", { ariaLabel: "Close the view", onclick: close }, "×")];
    },
  };

  let marksSeen = "";
  new MutationObserver(() => {
    const marks = active ? String([...page.marks().keys()]) : marksSeen;
    if (marks !== marksSeen) active.showMarks?.();
    marksSeen = marks;
  }).observe(document.getElementById("outline"), { subtree: true, attributeFilter: ["class"] });
  new ResizeObserver(() => reader.rows[reader.position].scrollIntoView({ block: "nearest" })).observe(panel);
  log.addEventListener("move", () => active?.follow());

  return async function show(name) {
    wanted = name;
    if (panel.contains(document.activeElement)) panel.focus();
    if (active) active.element.hidden = true;
    active = null;
    if (!name) return;
    status.textContent = "Loading…";
    try {
      if (!made.has(name)) made.set(name, MAKERS[name](page));
      const view = await made.get(name);
      if (name !== wanted) return;
      active = view;
    } catch (error) {
      made.delete(name);
      if (name === wanted) status.replaceChildren(...page.trouble(error, () => show(name)));
      return;
    }
    status.textContent = "";
    active.element.hidden = false;
    if (!active.element.isConnected) panel.append(active.element);
    marksSeen = String([...page.marks().keys()]);
    active.showMarks?.();
    active.follow();
    // Someone who has gone on to type while this loaded keeps their caret.
    if (document.activeElement === panel) active.entry.focus({ preventScroll: true });
  };
}
