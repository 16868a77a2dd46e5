// Says whether the work is saved, and where the annotation stands.

import { explain, signedOut } from "../site/api.js";

const byId = (id) => document.getElementById(id);

function say(element, text, within = element) {
  element.hidden = !text;
  if (within.textContent !== text) within.textContent = text; // or a screen reader repeats it
}

function standing({ state, locked, trial, settled, hindrance, returns, skip_reason }) {
  if (state === "skipped") return `You skipped this log: ${skip_reason}`;
  if (trial && locked) return "This trial is over, so your marks can no longer change.";
  if (locked) {
    const counts = state === "draft" ? "This draft does not count." : "What you submitted counts.";
    return `You have seen this log’s results, so your labels are locked. ${counts}`;
  }
  if (hindrance) return `${hindrance} What you type is still saved, but you cannot submit it now.`;
  if (trial && state === "submitted") return "You have submitted this log of your trial.";
  if (trial) return "This is a log of your trial. Label it as you would any other. Once submitted, it cannot be changed.";
  if (settled && state === "submitted") return "You have submitted this log. Its gold is now approved or released, so it can no longer be revised.";
  if (state === "submitted") return "You have submitted this log. You can still revise it.";
  if (returns.length) {
    const comments = returns.map(({ comment }) => `“${comment}”`).join("\n");
    return `A reviewer asks you to look at this again. Your submitted version counts until you submit again.\n${comments}`;
  }
  if (state === "revising") return "You are revising. Your submitted version counts until you submit again.";
  return "";
}

export function startStatus(work, marks) {
  const trouble = byId("trouble");

  function showSaving() {
    const [step, reply] = marks.failure ?? [];
    const state = reply ? "failed" : marks.unsaved ? "saving" : "saved";
    byId("save-state").dataset.state = state;
    byId("save-state").textContent = { failed: "Not saved", saving: "Saving…", saved: "Saved" }[state];
    const kept = marks.atRisk ? "Keep this page open." : "Your text is kept in this browser.";
    say(trouble, reply ? `Step ${step} is not saved. ${explain(reply)} ${kept}` : "", trouble.firstElementChild);
    trouble.querySelector("a").hidden = !(reply && signedOut(reply));
  }

  function showStanding() {
    const { state, locked, editable, trial, settled, guidelines_changed } = work.annotation;
    say(byId("standing"), standing(work.annotation));
    byId("submit").hidden = !editable;
    byId("skip").hidden = state !== "draft" || locked || trial;
    byId("revise").hidden = state !== "submitted" || locked || trial || settled;
    byId("news").hidden = !(guidelines_changed && editable);
  }

  trouble.querySelector("button").onclick = () => marks.flush();
  marks.addEventListener("change", showSaving);
  marks.addEventListener("doubled", ({ detail: step }) =>
    say(byId("combined"), `Step ${step} was also edited elsewhere. Both texts are kept; please tidy them.`),
  );
  work.addEventListener("change", showStanding);
  showStanding();
}
