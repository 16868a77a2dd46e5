// One lane an agent. annotate/logs/timeline.py places the steps, in slots.

import { agentName, count, make, plainKey } from "./elements.js";

const KINDS = ["message", "reasoning", "decision", "tool_call", "tool_result", "state"];
const SLOT = { fits: 2, readable: 8, widest: 48 }; // in pixels
const TICK_ROOM = 80;
const FEW_LANES = 8;
const BY = {
  time: "By time",
  duration: "By order, as the log has no times; widths show durations",
  order: "By order, as the log has no times",
};

export async function timelineView(page) {
  const { reader } = page;
  const { by, slots, lanes, bars, ticks, pauses } = await page.fetch("timeline");
  const numbers = [...bars.keys()];
  const errors = numbers.filter((number) => bars[number].failed);
  const untimed = bars.filter((bar) => bar.untimed).length;
  const many = lanes.length > FEW_LANES;
  let marks = new Map();
  let zoom = null;
  let selected = null;

  function place(element, left, right = left) {
    element.style.left = `${(100 * left) / slots}%`;
    if (right > left) element.style.width = `${(100 * (right - left)) / slots}%`;
    return element;
  }

  function describe(number) {
    const bar = bars[number];
    const mark = marks.has(number) && `marked ${marks.get(number).replace("marked", "")}`.trim();
    const facts = [bar.about, bar.untimed && "no time recorded", bar.failed && "error", mark];
    return [`Step ${number}`, lanes[bar.lane].agent, ...facts].filter(Boolean).join(" · ");
  }

  const tracks = lanes.map(() => make("div.track"));
  const options = bars.map((bar, number) => {
    const option = make(`div.span.${bar.kind}`, { id: `span-${number}`, role: "option", ariaLabel: describe(number) });
    option.classList.toggle("failed", bar.failed);
    option.classList.toggle("untimed", bar.untimed);
    option.dataset.step = number;
    if (bar.row) option.style.setProperty("--row", bar.row);
    return tracks[bar.lane].appendChild(place(option, bar.left, bar.right));
  });
  const rows = lanes.map(({ agent, colour, rows: height }, at) => {
    const name = make("div.lane-name", { ariaHidden: true, title: agent }, agentName(agent, colour));
    tracks[at].style.setProperty("--rows", height);
    return make(`div.lane.c${colour}`, { role: "group", ariaLabel: agent, hidden: many }, name, tracks[at]);
  });
  const axis = make("div.track.ticks");
  const flags = make("div.track.flags");
  const laneCount = make("div");
  const corner = make("div.lane-name.hint", {}, by === "time" ? "Time" : "Step", laneCount);
  const head = make("div.lane.axis", { ariaHidden: true }, corner, make("div", {}, axis, flags));
  const cursor = make("div.cursor");
  const breaks = pauses.map(([left, right, words]) =>
    place(make("div.pause", { title: `Nothing recorded for ${words}` }, make("span", {}, words)), left, right),
  );
  const behind = make("div.behind", { ariaHidden: true }, ...breaks, cursor);
  const sheet = make("div.sheet", {}, head, behind, ...rows);
  const scroller = make("div.lanes", { role: "listbox", tabIndex: 0, ariaLabel: "Steps, one lane an agent" }, sheet);
  scroller.ariaOrientation = "horizontal";
  const readout = make("p.readout");

  const room = () => Math.max(50, scroller.clientWidth - corner.offsetWidth - 12);
  const middle = (number) => (bars[number].left + bars[number].right) / 2;
  const go = (number) => number !== undefined && reader.go(number, { focus: false });

  function showTicks() {
    const pixels = (room() * zoom) / slots;
    const stride = by === "order" ? [1, 2, 5, 10, 20, 50, 100, 200, 500].find((n) => n * pixels >= 45) ?? 2000 : 1;
    let free = 0;
    const kept = ticks.filter(([at], index) => {
      if (index % stride || at < free || (slots - at) * pixels < (by === "time" ? 55 : 25)) return false;
      free = at + (by === "order" ? 0 : TICK_ROOM / pixels);
      return true;
    });
    axis.replaceChildren(...kept.map(([at, words]) => place(make("span", {}, words), at)));
  }

  // Among many lanes, those with nothing in view would push the others out of sight.
  function dropIdleLanes() {
    if (!many || !selected || !scroller.clientWidth) return;
    const from = (scroller.scrollLeft * slots) / (room() * zoom);
    const inView = bars.filter((bar) => bar.right >= from && bar.left <= from + slots / zoom);
    const busy = new Set([...inView, bars[reader.position]].map((bar) => bar.lane));
    rows.forEach((row, lane) => (row.hidden = !busy.has(lane)));
    laneCount.textContent = `${busy.size} of ${lanes.length} agents`;
  }

  function setZoom(wanted) {
    zoom = Math.max(1, Math.min(wanted, (slots * SLOT.widest) / room()));
    sheet.style.width = `calc(${100 * zoom}% - (var(--names) + 12px) * ${zoom - 1})`;
    showTicks();
    reveal(true);
  }

  function reveal(centre) {
    rows[bars[reader.position].lane].hidden = false;
    let box = selected.getBoundingClientRect();
    const view = scroller.getBoundingClientRect();
    const [left, top] = [view.left + corner.offsetWidth, view.top + head.offsetHeight];
    if (centre || box.right < left + 8 || box.left > view.right - 24) scroller.scrollLeft += box.left - left - room() / 2;
    dropIdleLanes();
    box = selected.getBoundingClientRect();
    if (box.top < top || box.bottom > view.top + scroller.clientHeight) {
      scroller.scrollTop += box.top - (top + view.bottom) / 2;
    }
  }

  function follow() {
    if (selected) selected.ariaSelected = null;
    selected = options[reader.position];
    selected.ariaSelected = true;
    rows.forEach((row, lane) => row.firstChild.classList.toggle("here", lane === bars[reader.position].lane));
    scroller.setAttribute("aria-activedescendant", selected.id);
    place(cursor, middle(reader.position));
    readout.textContent = describe(reader.position);
    if (zoom) reveal();
    else setZoom(room() / slots >= SLOT.fits ? 1 : (slots * SLOT.readable) / room());
  }

  function showMarks() {
    const before = marks;
    marks = page.marks();
    for (const number of [...before.keys(), ...marks.keys()]) {
      options[number].ariaLabel = describe(number);
      options[number].classList.toggle("flagged", marks.has(number));
    }
    const flag = (kind, sign) => (number) => {
      const element = make(`span.${kind}`, {}, sign);
      element.dataset.step = number;
      return place(element, middle(number));
    };
    flags.replaceChildren(...errors.map(flag("cross", "✕")), ...[...marks.keys()].map(flag("flag", "⚑")));
    readout.textContent = describe(reader.position);
  }

  function nearest(lane, at) {
    const distance = (number) => Math.max(bars[number].left - at, at - bars[number].right);
    const within = numbers.filter((number) => bars[number].lane === lane);
    return within.sort((one, other) => distance(one) - distance(other))[0];
  }

  scroller.addEventListener("keydown", (event) => {
    const here = reader.position;
    const { lane } = bars[here];
    const along = (number) => !event.shiftKey || bars[number].lane === lane;
    const action = {
      ArrowRight: () => go(numbers.find((number) => number > here && along(number))),
      ArrowLeft: () => go(numbers.findLast((number) => number < here && along(number))),
      ArrowDown: () => go(nearest(lane + 1, middle(here))),
      ArrowUp: () => go(nearest(lane - 1, middle(here))),
      Home: () => go(0),
      End: () => go(bars.length - 1),
      Enter: () => reader.go(here),
      "+": () => setZoom(zoom * 2),
      "=": () => setZoom(zoom * 2),
      "-": () => setZoom(zoom / 2),
      0: () => setZoom(1),
    }[event.key];
    if (!action || !plainKey(event)) return;
    event.preventDefault();
    action();
  });

  // A bar may be thinner than a finger, so pointing near one is enough.
  function pointedAt({ target, clientX }) {
    if (target.dataset.step) return Number(target.dataset.step);
    if (!tracks.includes(target)) return undefined;
    const { left, width } = target.getBoundingClientRect();
    const number = nearest(tracks.indexOf(target), ((clientX - left) / width) * slots);
    const box = options[number].getBoundingClientRect();
    return Math.max(box.left - clientX, clientX - box.right) < 16 ? number : undefined;
  }
  scroller.onscroll = dropIdleLanes;
  scroller.onclick = (event) => go(pointedAt(event));
  scroller.onpointermove = (event) => (readout.textContent = describe(pointedAt(event) ?? reader.position));
  scroller.onpointerleave = () => (readout.textContent = describe(reader.position));
  new ResizeObserver(() => zoom && scroller.clientWidth && showTicks()).observe(scroller);

  const notes = [
    BY[by],
    by === "time" && "crowded steps are spread out",
    pauses.length && `${count(pauses.length, "pause")} shortened`,
    untimed && `${count(untimed, "step")} with no time placed by order`,
  ];
  const nextError = () => go(errors.find((number) => number > reader.position) ?? errors[0]);
  const tools = make(
    "div.view-head",
    {},
    make("p", {}, make("b", {}, "Timeline "), make("span.hint", {}, notes.filter(Boolean).join("; "))),
    errors.length && make("button", { onclick: nextError }, `Next error (${errors.length})`),
    make("button", { ariaLabel: "Zoom out", onclick: () => setZoom(zoom / 2) }, "−"),
    make("button", { ariaLabel: "Zoom in", onclick: () => setZoom(zoom * 2) }, "+"),
    make("button", { onclick: () => setZoom(1) }, "Whole run"),
    ...page.buttons(),
  );
  const entry = (sign, words) => make("span", {}, sign, words);
  const legend = make(
    "p.shapes.hint",
    { ariaHidden: true },
    ...KINDS.filter((kind) => bars.some((bar) => bar.kind === kind)).map((kind) =>
      entry(make(`i.span.${kind}`), kind.replace("_", " ")),
    ),
    untimed && entry(make("i.span.message.untimed"), "no time"),
    errors.length && entry(make("i.cross", {}, "✕"), "error"),
    entry(make("i.flag", {}, "⚑"), "marked"),
  );
  const element = make("div.view.timeline", {}, tools, scroller, make("div.view-foot", {}, readout, legend));
  element.classList.toggle("many", many);
  return { element, entry: scroller, follow, showMarks };
}
