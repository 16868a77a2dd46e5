// Moving through a log. One step is current; a "move" event on the log says when that changes.

import { bind, composing, describe, showKeys } from "./keys.js";
import { startSearch } from "./search.js";
import { formatAround, log, numberOf, setFolded, steps, unfold } from "./steps.js";
import { startViews } from "./views.js";

const outline = document.querySelector(".outline");
const outlineToggle = document.getElementById("show-outline");
const toggles = [...document.querySelectorAll(".toggles [aria-controls]")];
const rawToggle = Object.assign(document.createElement("button"), {
  id: "show-raw",
  textContent: "Raw",
  title: "Show the raw text (r)",
});

const inHash = (hash) => Number(hash.match(/^#step-(\d+)$/)?.[1]);
let hashTimer;
let ready = false;

export const reader = {
  position: 0,
  rows: [...document.querySelectorAll("#outline a")],

  get step() {
    return steps[this.position];
  },

  go(number, { scroll = true, focus = true } = {}) {
    if (!steps[number]) return;
    this.step.classList.remove("current");
    Object.assign(this.rows[this.position], { ariaCurrent: null, tabIndex: -1 });
    this.position = number;
    this.step.classList.add("current");
    Object.assign(this.rows[number], { ariaCurrent: "step", tabIndex: 0 });
    if (!this.step.contains(rawToggle)) this.step.firstElementChild.append(rawToggle);
    rawToggle.ariaPressed = this.step.classList.contains("show-raw");
    log.dispatchEvent(new Event("move")); // before anything is measured, so one layout serves
    this.rows[number].scrollIntoView({ block: "nearest" });
    if (scroll) bringIntoView(this.step);
    if (focus) this.step.focus({ preventScroll: true });
    // Not at once: browsers refuse a flood of history changes from a held key.
    clearTimeout(hashTimer);
    hashTimer = setTimeout(writeHash, 100);
    if (ready) formatAround(number);
  },

  // To the nearest of these steps in one direction, going round at the end.
  goAmong(numbers, direction) {
    const ordered = [...numbers].sort((one, other) => (one - other) * direction);
    this.go(ordered.find((number) => (number - this.position) * direction > 0) ?? ordered[0]);
  },
};

function writeHash() {
  if (inHash(location.hash) !== reader.position) history.replaceState(null, "", `#step-${reader.position}`);
}

function bringIntoView(step) {
  const [box, view] = [step.getBoundingClientRect(), log.getBoundingClientRect()];
  if (box.top < view.top || box.bottom > view.bottom) step.scrollIntoView({ block: "start" });
}

function brief(name) {
  for (const toggle of toggles) {
    const panel = document.getElementById(toggle.getAttribute("aria-controls"));
    panel.hidden = panel.id !== name || !panel.hidden;
    toggle.ariaExpanded = !panel.hidden;
  }
  (document.querySelector(".briefing:not([hidden])") ?? reader.step).focus({ preventScroll: true });
}

function showOutline(open) {
  outlineToggle.ariaExpanded = outline.classList.toggle("open", open);
}

function toggleRaw() {
  rawToggle.ariaPressed = reader.step.classList.toggle("show-raw");
  log.dispatchEvent(new Event("reformat"));
}

const toggleFold = (step) => unfold(step, step.classList.contains("folded"));

function toggleAllFolds() {
  const loaded = steps.filter((step) => !step.hasAttribute("data-cut"));
  const open = loaded.some((step) => step.classList.contains("folded"));
  loaded.forEach((step) => setFolded(step, !open));
  reader.step.scrollIntoView({ block: "start" });
}

// Someone who scrolls away from the current step is reading another, and would mark the wrong
// one. While they write about it, though, they may only be looking something up.
function followScrolling() {
  let byHand = false;
  let timer;
  for (const name of ["wheel", "touchmove", "pointerdown", "keydown"]) {
    log.addEventListener(name, () => (byHand = true), { passive: true });
  }
  log.addEventListener("move", () => (byHand = false));
  log.addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(follow, 150);
  });

  function follow() {
    if (!byHand || document.activeElement.matches("textarea") || !getSelection().isCollapsed) return;
    const [box, view] = [reader.step.getBoundingClientRect(), log.getBoundingClientRect()];
    if (box.bottom > view.top && box.top < view.bottom) return;
    const step = document.elementFromPoint(view.left + view.width / 2, view.top + view.height / 4)?.closest(".step");
    if (step) reader.go(numberOf(step), { scroll: false });
  }
}

function listen() {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#step-']");
    const step = event.target.closest(".step");
    if (link && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      showOutline(false);
      reader.go(inHash(link.hash));
    } else if (step && step !== reader.step) {
      reader.go(numberOf(step), { scroll: false, focus: false });
    }
    if (event.target.matches(".fold")) toggleFold(step);
  });
  addEventListener("input", writeHash); // so that a reload shows the step that was typed on
  addEventListener("hashchange", () => reader.go(inHash(location.hash)));
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || composing(event) || document.querySelector("dialog[open]")) return;
    showOutline(false);
    if (event.target.matches("input, textarea, select")) reader.step.focus({ preventScroll: true });
    else brief(null);
  });
  rawToggle.onclick = toggleRaw;
  outlineToggle.onclick = () => showOutline();
  document.getElementById("show-keys").onclick = showKeys;
  document.querySelector(".task").onclick = () => brief("task");
  for (const toggle of toggles) toggle.onclick = () => brief(toggle.getAttribute("aria-controls"));
}

function bindKeys(search) {
  bind("Next or previous step", {
    j: () => reader.go(reader.position + 1),
    k: () => reader.go(reader.position - 1),
  });
  describe(["↓", "↑"], "Scroll");
  bind("Open or fold this step, or all", { o: () => toggleFold(reader.step), O: toggleAllFolds });
  bind("Raw or formatted text", { r: toggleRaw });
  bind("Search; #12 goes to step 12", {
    "/": () => {
      showOutline(true);
      search.input.focus();
      search.input.select();
    },
  });
  bind("Next or previous match", { n: () => search.move(1), N: () => search.move(-1) });
  bind("Task, agents or guidelines", {
    t: () => brief("task"),
    a: () => brief("agents"),
    g: () => brief("guidelines"),
  });
  describe(["Esc"], "Leave a field or panel");
  bind("These keys", { "?": showKeys });
}

function formatInBackground() {
  ready = true;
  formatAround(reader.position);
  const nearing = new IntersectionObserver(
    (entries) => entries.forEach((each) => each.isIntersecting && formatAround(numberOf(each.target))),
    { root: log },
  );
  steps.forEach((step) => nearing.observe(step));
}

export function startReader(position = 0) {
  listen();
  followScrolling();
  bindKeys(startSearch(reader));
  startViews(reader);
  const linked = inHash(location.hash);
  reader.go(steps[linked] ? linked : position);
  document.body.dataset.ready = "";
  requestAnimationFrame(() => setTimeout(formatInBackground)); // after the first paint
}
