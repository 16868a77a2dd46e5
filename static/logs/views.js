// The panel above the log that shows one of three views. Their code, styles and data load on demand.

import { bind, composing, describe } from "./keys.js";
import { log } from "./steps.js";

const REMEMBERED = "rashomon:view";
const panel = document.getElementById("viewer");
const tabs = [...document.querySelectorAll("[data-view]")];
const narrowToggle = document.getElementById("show-views");
const status = panel.querySelector("[role=status]");
let shown = null;
let views;
let failures = 0;

function remembered(name) {
  try {
    if (name === undefined) return sessionStorage.getItem(REMEMBERED);
    sessionStorage.setItem(REMEMBERED, name ?? "");
  } catch {
    // Storage is blocked, so the choice lasts for this page.
  }
}

export function startViews(reader) {
  async function load() {
    // Browsers remember a module that failed to load, so a second try needs another address.
    const again = failures ? `?try=${failures}` : "";
    const styles = Object.assign(document.createElement("link"), { rel: "stylesheet", href: panel.dataset.styles });
    const styled = new Promise((onload, onerror) => Object.assign(styles, { onload, onerror }));
    document.head.append(styles);
    const [{ openViews }] = await Promise.all([import(panel.dataset.script + again), styled]);
    // These modules are inside the page, and an import would make second copies of them.
    return openViews({ panel, status, reader, log });
  }

  async function show(name, focus = true) {
    const hadFocus = panel.contains(document.activeElement);
    remembered((shown = name));
    panel.hidden = !name;
    panel.parentElement.classList.toggle("viewing", Boolean(name));
    narrowToggle.ariaExpanded = Boolean(name);
    for (const tab of tabs) tab.ariaExpanded = tab.dataset.view === name;
    if (name) panel.ariaLabel = tabs.find((tab) => tab.dataset.view === name).title;
    if (name && focus) panel.focus();
    if (!name && hadFocus) reader.step.focus({ preventScroll: true });
    if (!name && !views) return;
    status.textContent = "Loading…";
    const showView = await (views ??= load()).catch(() => null);
    if (showView) return showView(shown);
    views = null;
    failures += 1;
    status.textContent = "The view could not be loaded. Close it and open it again, or reload the page.";
  }

  const toggle = (name) => show(name === shown ? null : name);
  for (const tab of tabs) tab.onclick = () => toggle(tab.dataset.view);
  narrowToggle.onclick = () => show(shown ? null : "timeline");
  panel.addEventListener("keydown", (event) => event.key === "Escape" && !composing(event) && show(null));
  bind("Timeline, message flow or this step’s input", {
    l: () => toggle("timeline"),
    m: () => toggle("flow"),
    p: () => toggle("given"),
  });
  describe(["←", "→"], "Timeline: move by step, or in a lane with Shift. Flow: sender’s or recipient’s step");
  describe(["↑", "↓"], "Timeline: change lane. Flow: move by hand-off");
  describe(["+", "-", "0"], "Timeline: zoom in, out or to the whole run");
  describe(["Enter"], "From a view to its step in the log");

  const wanted = new URLSearchParams(location.search).get("view") ?? remembered();
  if (tabs.some((tab) => tab.dataset.view === wanted)) show(wanted, false);
}
