// Draws agents and the arrows between them. Both are buttons, which choose hand-offs.

import { agentName, count, make } from "./elements.js";

const [WIDTH, HEIGHT] = [380, 230];
const NODE = [56, 15]; // half of the largest name's box

function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function agentButton(name, colours) {
  const button = make(`button.node.c${colours.get(name)}`, { title: name }, agentName(name, colours.get(name)));
  return Object.assign(button, { choice: name });
}

function pairButton(pair) {
  const { sender, recipient, total, inferred } = pair;
  const doubt = inferred === total ? ", inferred" : inferred ? `, ${inferred} inferred` : "";
  const words = `${count(total, "hand-off")} from ${sender} to ${recipient}${doubt}`;
  const text = total + (inferred && inferred < total ? "*" : "");
  const button = make("button.pair", { ariaLabel: words, title: words, choice: pair }, make("span", {}, text));
  button.classList.toggle("inferred", inferred === total);
  return button;
}

// One agent beside each of its partners. No arrows cross, however many there are.
export function spokes(hub, pairs, colours) {
  const rows = [...colours.keys()].flatMap((name) => {
    const out = pairs.find((pair) => pair.sender === hub && pair.recipient === name);
    const back = pairs.find((pair) => pair.sender === name && pair.recipient === hub);
    if (!out && !back) return [];
    const arrows = make("div.arrows", {}, out && pairButton(out), back && pairButton(back));
    if (back) arrows.lastChild.classList.add("back");
    return [make("div.spoke", {}, arrows, agentButton(name, colours))];
  });
  return make("div.spokes", {}, agentButton(hub, colours), make("div", {}, ...rows));
}

export function ring(names, pairs, colours) {
  const places = new Map(
    names.map((name, at) => {
      const angle = (2 * Math.PI * at) / names.length - Math.PI / 2;
      return [name, [WIDTH / 2 + 140 * Math.cos(angle), HEIGHT / 2 + 96 * Math.sin(angle)]];
    }),
  );
  const put = (element, [x, y]) => {
    Object.assign(element.style, { left: `${(100 * x) / WIDTH}%`, top: `${(100 * y) / HEIGHT}%` });
    return element;
  };
  const lines = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true });
  const buttons = pairs.map((pair) => {
    const [from, to] = [places.get(pair.sender), places.get(pair.recipient)];
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const length = Math.hypot(dx, dy);
    // It bends to its own side, so that the arrow back lies beside it.
    const bend = [(from[0] + to[0]) / 2 + (26 * dy) / length, (from[1] + to[1]) / 2 - (26 * dx) / length];
    const point = (t) => [0, 1].map((n) => (1 - t) ** 2 * from[n] + 2 * t * (1 - t) * bend[n] + t ** 2 * to[n]);
    const outside = (place) => (at) => [0, 1].some((n) => Math.abs(at[n] - place[n]) > NODE[n]);
    const points = Array.from({ length: 101 }, (_, at) => point(at / 100)).filter(outside(from)).filter(outside(to));
    const [[x0, y0], [x1, y1]] = points.slice(-2);
    const turn = (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI;
    const arrow = svg("g", { class: pair.inferred === pair.total ? "inferred" : "" });
    arrow.append(
      svg("polyline", { points: points.join(" ") }),
      svg("path", { d: "M1 0l-9 4v-8z", transform: `translate(${x1} ${y1}) rotate(${turn})` }),
    );
    lines.append(arrow);
    return put(Object.assign(pairButton(pair), { arrow }), points[Math.floor(points.length * 0.3)]);
  });
  const nodes = names.map((name) => put(agentButton(name, colours), places.get(name)));
  return make("div.ring", {}, lines, ...nodes, ...buttons);
}
