// Saves each textarea that has a data-url as it is typed. A save names the revision that it was
// made from, and where another tab has saved since, both texts are kept.

import { combine } from "../labeling/combine.js";
import { csrfToken, explain, request, signedOut } from "../site/api.js";
import { forget } from "../site/keep.js";

const PAUSE = 600;
const RETRY = 4000;
const byId = (id) => document.getElementById(id);

class Box {
  constructor(field) {
    this.field = field;
    this.stored = field.defaultValue;
    this.revision = Number(field.dataset.revision);
    this.unanswered = new Set(); // texts that may have been stored though no reply came
    field.addEventListener("input", () => this.saveIn(PAUSE));
    field.addEventListener("blur", () => this.save());
    // The browser's copy may be older than what was since saved from elsewhere.
    if (this.unsaved) this.takeIn(null, this.stored);
    this.saveIn(0);
  }

  get unsaved() {
    return this.field.value !== this.stored || this.unanswered.size > 0;
  }

  takeIn(base, theirs) {
    const { value, doubled } = combine({ reason: base }, { reason: this.field.value }, { reason: theirs });
    if (doubled) byId("combined").hidden = false;
    if (value.reason === this.field.value) return;
    this.field.value = value.reason;
    this.field.dispatchEvent(new Event("input")); // so that the browser's copy follows
  }

  saveIn(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), delay);
    queueMicrotask(show);
  }

  save() {
    this.saving ??= this.send().finally(() => {
      this.saving = null;
      show();
    });
    return this.saving;
  }

  async send() {
    while (this.unsaved) {
      const text = this.field.value;
      const reply = await request("PUT", this.field.dataset.url, { text, revision: this.revision });
      const stale = reply.data.code === "stale";
      if (!reply.ok && !stale) {
        if (reply.status === 0 || reply.status >= 500) this.unanswered.add(text);
        this.failure = reply;
        return this.saveIn(RETRY);
      }
      const stored = stale ? reply.data.text.replace(/\r\n?/g, "\n") : text;
      if (stale && !this.unanswered.has(stored)) this.takeIn(this.stored, stored);
      Object.assign(this, { stored, revision: reply.data.revision });
      this.unanswered.clear();
    }
    this.failure = null;
    forget(this.field);
  }
}

const boxes = [...document.querySelectorAll("textarea[data-url]")].map((field) => new Box(field));
const unsaved = () => boxes.some((box) => box.unsaved);
const saveAll = () => Promise.all(boxes.map((box) => box.save()));

function show() {
  const failed = boxes.findIndex((box) => box.failure);
  const failure = boxes[failed]?.failure;
  const state = failure ? "failed" : unsaved() ? "saving" : "saved";
  byId("save-state").dataset.state = state;
  byId("save-state").textContent = { failed: "Not saved", saving: "Saving…", saved: "Saved" }[state];
  const trouble = byId("trouble");
  const text = failure ? `Question ${failed + 1} is not saved. ${explain(failure)} Keep this page open.` : "";
  trouble.hidden = !failure;
  if (trouble.firstElementChild.textContent !== text) trouble.firstElementChild.textContent = text;
  trouble.querySelector("a").hidden = !(failure && signedOut(failure));
}

for (const form of document.querySelectorAll("form[data-after-saving]")) {
  form.querySelectorAll("button").forEach((button) => (button.disabled = false));
  form.addEventListener(
    "submit",
    async (event) => {
      form.elements.csrfmiddlewaretoken.value = csrfToken();
      if (!unsaved()) return;
      event.preventDefault();
      await saveAll();
      if (!unsaved()) form.requestSubmit(event.submitter);
    },
    { capture: true },
  );
}

addEventListener("online", saveAll);
document.addEventListener("visibilitychange", saveAll);
addEventListener("beforeunload", (event) => {
  if (!unsaved()) return;
  saveAll();
  event.preventDefault();
});
