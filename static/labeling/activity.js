// Which steps have been read, and how long the reading took.

import { bind } from "../logs/keys.js";
import { reader } from "../logs/reader.js";
import { log, numberOf, steps } from "../logs/steps.js";
import { request } from "../site/api.js";

const IDLE = 120_000; // a longer pause counts for nothing
const DWELL = 1500;
const REPORT_EVERY = 15_000;

export function startActivity(work) {
  const read = new Set();
  const unreported = new Set();
  const dwelling = new Map();
  let lastInput = performance.now();
  let active = 0;
  let reportedPosition = work.annotation.position;

  function show(number) {
    if (read.has(number)) return;
    read.add(number);
    reader.rows[number].classList.add("read");
    document.getElementById("read-count").textContent = `${read.size} of ${steps.length} read`;
  }

  function markRead(number) {
    if (read.has(number) || document.hidden) return;
    unreported.add(number);
    show(number);
  }

  function tick() {
    const now = performance.now();
    if (lastInput !== null && now - lastInput <= IDLE) active += now - lastInput;
    lastInput = document.hidden ? null : now;
  }

  async function report() {
    const { position } = reader;
    const seconds = Math.floor(active / 1000);
    const news = seconds || unreported.size || position !== reportedPosition;
    if (!news || !work.annotation.editable) return;
    const body = { seconds, position, read: [...unreported] };
    active -= seconds * 1000;
    const reply = await request("POST", `${work.url}activity/`, body);
    if (!reply.ok) return (active += seconds * 1000);
    body.read.forEach((number) => unreported.delete(number));
    reportedPosition = position;
    work.update(reply.data);
  }

  // A step counts as read once it is current, or has stayed in the upper part of the view.
  const inView = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        clearTimeout(dwelling.get(target));
        if (isIntersecting) dwelling.set(target, setTimeout(markRead, DWELL, numberOf(target)));
      }
    },
    { root: log, rootMargin: "-5% 0px -25% 0px" },
  );
  requestAnimationFrame(() => setTimeout(() => steps.forEach((step) => inView.observe(step))));

  for (const name of ["keydown", "input", "pointerdown", "pointermove", "wheel"]) {
    addEventListener(name, tick, { capture: true, passive: true });
  }
  document.addEventListener("visibilitychange", () => {
    tick();
    if (document.hidden) report();
    else markRead(reader.position);
  });
  addEventListener("pagehide", report);
  log.addEventListener("move", () => markRead(reader.position));
  work.addEventListener("change", () => work.annotation.read.forEach(show));
  work.annotation.read.forEach(show);
  setInterval(report, REPORT_EVERY);

  const unread = () => [...steps.keys()].filter((number) => !read.has(number));
  bind("Next unread step", { u: () => reader.goAmong(unread(), 1) });
  return { report, unread };
}
