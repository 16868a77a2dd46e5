// A gold step's card: sending what a reviewer does, and showing what the server then holds.

import { explain, request } from "../site/api.js";

const POLL = 1000;
const api = document.getElementById("review").dataset.api;
const log = JSON.parse(document.getElementById("log-id").textContent);
const turns = new Map();
const polls = new Map();
const rendered = new WeakMap();

export const cards = [...document.querySelectorAll(".review")];
export const dataOf = (card) => JSON.parse(card.querySelector(".standing script").textContent);
export const say = (text) => (document.getElementById("said").textContent = text);

export function complain(card, text) {
  const trouble = card.querySelector("[data-trouble]");
  trouble.textContent = text;
  trouble.hidden = !text;
  if (text) trouble.scrollIntoView({ block: "nearest" });
}

function countApproved() {
  const approved = document.querySelectorAll(".review .review-state.good").length;
  document.getElementById("approved-count").textContent = cards.length ? `${approved} of ${cards.length} approved` : "";
}

function show(card, html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const focused = card.contains(document.activeElement);
  const merging = card.querySelector(".merging-again")?.textContent;
  for (const part of card.querySelectorAll("[data-fresh]")) {
    const { innerHTML } = fresh.querySelector(`[data-fresh=${part.dataset.fresh}]`);
    if (innerHTML === rendered.get(part)) continue;
    const open = part.querySelector("details[open]");
    part.innerHTML = innerHTML;
    rendered.set(part, innerHTML);
    if (open) part.querySelector("details")?.setAttribute("open", "");
  }
  if (focused && !card.contains(document.activeElement)) card.focus({ preventScroll: true });
  const news = card.querySelector(".merging-again")?.textContent;
  if (news && news !== merging) say(news);
  countApproved();
}

// One request at a time for a card, so that an older reply never covers a newer one.
function inTurn(card, action) {
  const turn = (turns.get(card) ?? Promise.resolve()).then(action);
  turns.set(card, turn);
  return turn;
}

async function refresh(card) {
  const reply = await request("GET", card.dataset.url);
  if (reply.ok) show(card, reply.data.html);
  if (reply.status !== 404) follow(card);
  return reply;
}

function follow(card) {
  clearTimeout(polls.get(card));
  if (!dataOf(card).merging) return;
  const look = async () => {
    const reply = await refresh(card);
    if (!reply.ok) card.querySelector(".merging-again").textContent = `This may be out of date. ${explain(reply)}`;
    if (!reply.ok) rendered.delete(card.querySelector("[data-fresh=text]"));
  };
  polls.set(card, setTimeout(() => inTurn(card, look), POLL));
}

// The reply's `shown` says whether the card now shows what the server holds.
export function send(card, action, fields, done) {
  return inTurn(card, async () => {
    complain(card, "");
    const reply = await request("POST", `${api}${action}/`, { log, step: Number(card.dataset.step), ...fields });
    if (reply.ok && done) say(done);
    const shown = (reply.ok || reply.status === 409) && (await refresh(card)).ok;
    if (!reply.ok) complain(card, explain(reply));
    else if (!shown) complain(card, "That is saved, but this step could not be shown afresh. Reload the page.");
    return { ...reply, shown };
  });
}

export const allSent = () => Promise.all(turns.values());

for (const card of cards) {
  for (const part of card.querySelectorAll("[data-fresh]")) rendered.set(part, part.innerHTML);
  follow(card);
}
countApproved();
