// The marks of one annotation, and their autosave.
//
// Every edit goes to the browser's storage at once, and stays there until the server has it. An
// unsaved edit is {base, value, sent, writer}: the stored mark that it was made to, what it is now,
// the save whose fate is unknown, and the tab that sent that. Such a save is repeated before a newer
// one goes out, and the server says who wrote what, so a lost reply never looks like a conflict.

import { request } from "../site/api.js";
import { BLANK, combine, fieldsOf, same } from "./combine.js";

const PAUSE = 350;
const LONGEST_WAIT = 2000;
const LONGEST_RETRY = 8000;

// As the server would clean it, so that what comes back is what was sent.
const storable = (changes) =>
  JSON.parse(JSON.stringify(changes), (_, value) =>
    typeof value === "string" ? value.replace(/[\0\ud800-\udfff]/gu, "\ufffd") : value,
  );

export class Marks extends EventTarget {
  #stored = new Map();
  #edits = new Map();
  #saving = new Map();
  #failures = new Map();
  #unkept = new Set();
  #tab = Math.random().toString(36).slice(2);
  #timer = null;
  #waitingSince = null;
  #retry = 500;

  constructor(annotation, url) {
    super();
    this.url = url;
    // With the time, because ids start again when a database does.
    this.prefix = `rashomon:edit:${annotation.id}@${annotation.created_at}:`;
    this.otherTabs = new BroadcastChannel(this.prefix);
    this.otherTabs.onmessage = ({ data }) => this.receive([data]);
    for (const mark of annotation.marks) this.#stored.set(mark.step, mark);
  }

  get(step) {
    return this.#edits.get(step)?.value ?? this.#storedAt(step);
  }

  get marked() {
    const steps = new Set([...this.#stored.keys(), ...this.#edits.keys()]);
    return [...steps].filter((step) => this.get(step).failure).sort((one, other) => one - other);
  }

  get unsaved() {
    return this.#edits.size > 0;
  }

  // Whether closing the page now would lose something.
  get atRisk() {
    return this.#unkept.size > 0;
  }

  // [step, reply] for a save that did not succeed.
  get failure() {
    return [...this.#failures][0];
  }

  edit(step, changes) {
    const edit = this.#edits.get(step) ?? { base: this.#storedAt(step), sent: null };
    edit.value = { ...fieldsOf(this.get(step)), ...storable(changes) };
    this.#keep(step, edit);
    this.#waitingSince ??= Date.now();
    this.#saveIn(Math.min(PAUSE, this.#waitingSince + LONGEST_WAIT - Date.now()));
    this.#changed();
  }

  // Take in what the server holds, without dropping anything typed here.
  receive(marks) {
    for (const mark of marks) {
      if (mark.revision <= this.#storedAt(mark.step).revision) continue;
      this.#stored.set(mark.step, mark);
      const edit = this.#edits.get(mark.step);
      if (edit) this.#keep(mark.step, this.#rebase(mark.step, edit));
    }
    this.#changed();
  }

  // Take over the edits that an earlier page or another tab left unsaved.
  recover() {
    for (const [key, step, left] of this.#leftBehind()) {
      const edit = this.#rebase(step, left);
      const own = this.#edits.get(step);
      if (own) edit.value = this.#combine(step, edit.base, own.value, edit.value);
      this.#keep(step, edit);
      if (!this.#unkept.has(step)) localStorage.removeItem(key);
    }
    this.#changed();
  }

  async flush() {
    clearTimeout(this.#timer);
    this.#waitingSince = null;
    await Promise.all([...this.#edits.keys()].map((step) => this.#saveOnce(step)));
    const passing = ({ status }) => status !== 400 && status !== 409;
    if ([...this.#failures.values()].some(passing)) {
      this.#saveIn((this.#retry = Math.min(this.#retry * 2, LONGEST_RETRY)));
    } else this.#retry = 500;
  }

  #saveIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  #saveOnce(step) {
    if (!this.#saving.has(step)) {
      this.#saving.set(step, this.#save(step).finally(() => this.#saving.delete(step)));
    }
    return this.#saving.get(step);
  }

  async #save(step) {
    for (let edit; (edit = this.#edits.get(step)); ) {
      if (!edit.sent) Object.assign(edit, { sent: edit.value, writer: this.#tab });
      const { sent, writer } = edit;
      const { revision } = edit.base;
      this.#keep(step, edit);
      const reply = await request("PUT", `${this.url}marks/${step}/`, { ...sent, revision, writer });
      if (reply.ok) this.#acknowledge(step, sent, reply.data);
      else if (reply.data.code === "stale" && reply.data.mark.revision > revision) {
        this.receive([reply.data.mark]);
      } else if (reply.data.code === "stale") this.#startOver(step, reply.data.mark);
      else return this.#fail(step, reply);
    }
  }

  #acknowledge(step, sent, mark) {
    this.#failures.delete(step);
    const edit = this.#edits.get(step);
    if (edit?.sent === sent) {
      // What the server made of the text stands, unless more was typed meanwhile.
      const value = same(edit.value, sent) ? fieldsOf(mark) : edit.value;
      this.#keep(step, { base: mark, value, sent: null });
    }
    this.receive([mark]);
    this.otherTabs.postMessage(mark);
  }

  // The server has gone back in time, as after a restore from a backup.
  #startOver(step, mark) {
    this.#stored.set(step, mark);
    const value = this.#combine(step, { ...BLANK, failure: mark.failure }, this.get(step), mark);
    this.#keep(step, { base: mark, value, sent: null });
  }

  #fail(step, reply) {
    const edit = this.#edits.get(step);
    if (!edit) return;
    // A refusal settles that save's fate, so the next one may carry newer text.
    const outdated = reply.status === 400 && !same(edit.value, edit.sent ?? edit.value);
    if (reply.status === 400) this.#keep(step, { ...edit, sent: null });
    if (this.#edits.has(step)) this.#failures.set(step, reply);
    if (outdated) this.#saveIn(PAUSE);
    this.#changed();
  }

  #rebase(step, edit) {
    const theirs = this.#storedAt(step);
    if (theirs.revision <= edit.base.revision) return edit;
    const landed = edit.sent && (theirs.writers[edit.writer] > edit.base.revision || same(theirs, edit.sent));
    const value = this.#combine(step, landed ? edit.sent : edit.base, edit.value, theirs);
    return { base: theirs, value, sent: null };
  }

  #combine(step, base, mine, theirs) {
    const { value, doubled } = combine(base, mine, theirs);
    if (doubled) this.dispatchEvent(new CustomEvent("doubled", { detail: step }));
    return value;
  }

  #keep(step, edit) {
    const key = `${this.prefix}${step}:${this.#tab}`;
    const settled = !edit.sent && same(edit.value, edit.base);
    this.#unkept.delete(step);
    if (settled) {
      this.#edits.delete(step);
      this.#failures.delete(step);
    } else this.#edits.set(step, edit);
    try {
      if (settled) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(edit));
    } catch {
      if (!settled) this.#unkept.add(step); // storage is full or blocked
    }
  }

  #leftBehind() {
    try {
      return Object.keys(localStorage)
        .filter((key) => key.startsWith(this.prefix) && !key.endsWith(`:${this.#tab}`))
        .map((key) => [key, parseInt(key.slice(this.prefix.length)), JSON.parse(localStorage[key])]);
    } catch {
      return [];
    }
  }

  #storedAt(step) {
    return this.#stored.get(step) ?? { ...BLANK, step, revision: 0, writers: {} };
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
