// Puts the workspace together.

import { startReader } from "../logs/reader.js";
import { request } from "../site/api.js";
import { startActivity } from "./activity.js";
import { startEditor } from "./editor.js";
import { startFinishing } from "./finishing.js";
import { Marks } from "./marks.js";
import { startQuoting } from "./quoting.js";
import { startStatus } from "./status.js";

// The annotation as the server last described it.
const work = Object.assign(new EventTarget(), {
  annotation: JSON.parse(document.getElementById("annotation").textContent),

  update(annotation) {
    this.annotation = annotation;
    marks.receive(annotation.marks);
    this.dispatchEvent(new Event("change"));
  },

  async refresh() {
    const { ok, data } = await request("GET", this.url);
    if (ok) this.update(data);
  },
});
work.url = `/api/v1/annotations/${work.annotation.id}/`;
const marks = new Marks(work.annotation, work.url);

startStatus(work, marks);
startEditor(work, marks);
startQuoting(work, marks);
startFinishing(work, marks, startActivity(work));
marks.recover();
startReader(work.annotation.position);
marks.flush();
work.refresh(); // the page before this one may have saved after this one was made

// A refused save means that the annotation was submitted, skipped or locked somewhere else.
let refusal;
marks.addEventListener("change", () => {
  const reply = marks.failure?.[1];
  if (reply?.status !== 409 || reply === refusal) return;
  refusal = reply;
  work.refresh();
});

async function catchUp() {
  await work.refresh();
  marks.flush();
}

document.addEventListener("visibilitychange", () => (document.hidden ? marks.flush() : catchUp()));
addEventListener("online", catchUp);
addEventListener("pagehide", () => marks.flush());
addEventListener("beforeunload", (event) => marks.atRisk && event.preventDefault());
