// Submitting, skipping and revising.

import { bind, composing, describe } from "../logs/keys.js";
import { reader } from "../logs/reader.js";
import { steps } from "../logs/steps.js";
import { csrfToken, explain, request } from "../site/api.js";
import { forget } from "../site/keep.js";
import { fieldsOf } from "./combine.js";

const byId = (id) => document.getElementById(id);
const submitDialog = byId("submit-dialog");
const skipDialog = byId("skip-dialog");
const confirm = submitDialog.querySelector(".confirm");
const NEEDED = { reason: "a reason", ideal_action: "an ideal action" };

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function meaning(marked) {
  const rest = steps.length - marked.length;
  if (!marked.length) return `You marked nothing. Submitting says that no step of the ${steps.length} is a failure.`;
  const listed = `You marked ${marked.length === 1 ? "step" : "steps"} ${marked.join(", ")}.`;
  return rest ? `${listed} The other ${plural(rest, "step")} will count as no failure.` : listed;
}

function goToNextLog() {
  const form = byId("next");
  form.elements.csrfmiddlewaretoken.value = csrfToken();
  form.submit();
}

export function startFinishing(work, marks, activity) {
  let busy = false;
  let reviewed;

  const snapshot = () => JSON.stringify(marks.marked.map((step) => [step, fieldsOf(marks.get(step))]));

  function jump(number, field) {
    submitDialog.close();
    reader.go(number);
    if (field) byId(field).focus();
  }

  function missingItem(number, field) {
    const button = Object.assign(document.createElement("button"), {
      className: "link",
      textContent: `Step ${number} needs ${NEEDED[field]}`,
      onclick: () => jump(number, field),
    });
    const item = document.createElement("li");
    item.append(button);
    return item;
  }

  function review() {
    const { marked } = marks;
    reviewed = snapshot();
    const missing = marked.flatMap((number) =>
      Object.keys(NEEDED)
        .filter((field) => !marks.get(number)[field].trim())
        .map((field) => missingItem(number, field)),
    );
    const unread = activity.unread();
    byId("missing").hidden = !missing.length;
    byId("missing").querySelector("ul").replaceChildren(...missing);
    byId("unread").hidden = !unread.length;
    byId("unread").firstElementChild.textContent = `You have not read ${plural(unread.length, "step")}.`;
    byId("unread").lastElementChild.onclick = () => jump(unread[0]);
    byId("meaning").textContent = meaning(marked);
    confirm.textContent = marked.length ? `Submit ${plural(marked.length, "mark")}` : "Submit: no failure here";
    confirm.disabled = missing.length > 0;
    (byId("missing").querySelector("button") ?? confirm).focus();
  }

  function open(dialog) {
    if (busy || !work.annotation.editable || document.querySelector("dialog[open]")) return false;
    dialog.querySelector(".failure").hidden = true;
    dialog.showModal();
    return true;
  }

  function askToSubmit() {
    marks.recover();
    if (open(submitDialog)) review();
  }

  // `object` may give a reason for not going on. Closing the dialog cancels, until the request
  // has left.
  async function finish(dialog, action, { body, object } = {}) {
    if (busy) return;
    busy = true;
    await marks.flush();
    await activity.report();
    let trouble = await object?.();
    if (!trouble && dialog.open) {
      const cancel = dialog.querySelector(".cancel");
      cancel.disabled = true;
      const reply = await request("POST", `${work.url}${action}/`, body);
      if (reply.ok) forget(byId("skip-reason"));
      // Whoever has closed the dialog since may be typing, and must not be taken away.
      if (reply.ok && dialog.open) return goToNextLog();
      if (reply.ok) work.update(reply.data);
      else trouble = explain(reply);
      cancel.disabled = false;
    }
    busy = false;
    Object.assign(dialog.querySelector(".failure"), { hidden: !trouble, textContent: trouble });
  }

  async function objectToSubmitting() {
    if (marks.unsaved) {
      return `Not submitted, because not everything is saved. ${marks.failure ? explain(marks.failure[1]) : ""}`;
    }
    await work.refresh();
    if (!submitDialog.open || snapshot() === reviewed) return "";
    review();
    return "Your marks were changed in another tab or on another computer. Check them, then submit.";
  }

  async function revise() {
    if (byId("revise").hidden) return;
    const reply = await request("POST", `${work.url}revise/`);
    if (!reply.ok) return (byId("standing").textContent = `Not reopened. ${explain(reply)}`);
    work.update(reply.data);
    reader.go(reader.position, { scroll: false });
    marks.flush();
  }

  const askToSkip = () => byId("skip").hidden || open(skipDialog);

  byId("submit").onclick = byId("no-failure").onclick = askToSubmit;
  byId("skip").onclick = askToSkip;
  byId("revise").onclick = revise;
  confirm.onclick = () => finish(submitDialog, "submit", { object: objectToSubmitting });
  skipDialog.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    const reason = byId("skip-reason").value;
    finish(skipDialog, "skip", { body: { reason } });
  };
  for (const dialog of [submitDialog, skipDialog]) {
    dialog.querySelector(".cancel").onclick = () => dialog.close();
  }
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || composing(event)) return;
    event.preventDefault();
    if (skipDialog.open) skipDialog.querySelector("form").requestSubmit();
    else askToSubmit();
  });

  bind("Submit", { s: askToSubmit });
  describe(["Ctrl+Enter"], "Submit, from inside a field");
  bind("Skip this log", { S: askToSkip });
  bind("Revise after submitting", { e: revise });
}
