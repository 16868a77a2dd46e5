// Sends dropped or chosen files, with their folders, and goes on to the report on them.

import { csrfToken, explain } from "../site/api.js";

async function* filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    yield [entry.fullPath.slice(1), file];
    return;
  }
  const reader = entry.createReader();
  // A reader gives at most 100 entries a call.
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return;
    for (const child of entries) yield* filesUnder(child);
  }
}

async function dropped(transfer) {
  // The items are gone once the event has ended, so take them before any await.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = [];
  for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
    if (!entry?.isDirectory) found.push([file.name, file]);
    else for await (const pair of filesUnder(entry)) found.push(pair);
  }
  return found;
}

function fail(form, message) {
  form.querySelector("progress").hidden = true;
  Object.assign(form.querySelector("[role=alert]"), { hidden: false, textContent: message });
}

function send(form, files) {
  const bar = form.querySelector("progress");
  const size = files.reduce((sum, [, file]) => sum + file.size, 0);
  const most = Number(form.dataset.maxBytes);
  if (!files.length) return fail(form, "There are no files in that.");
  if (size > most) {
    const [has, limit] = [size, most].map((bytes) => bytes.toLocaleString("en"));
    return fail(form, `That is ${has} bytes, over the limit of ${limit} (RASHOMON_MAX_UPLOAD_BYTES). Send it in parts.`);
  }
  const body = new FormData(form);
  files.sort(([one], [other]) => one.localeCompare(other, "en", { numeric: true }));
  for (const [path, file] of files) {
    body.append("paths", path);
    body.append("files", file, "upload");
  }
  form.querySelector("[role=alert]").hidden = true;
  Object.assign(bar, { hidden: false, value: 0 });
  const upload = new XMLHttpRequest(); // fetch cannot report an upload's progress
  upload.open("POST", form.action);
  upload.responseType = "json";
  upload.setRequestHeader("X-CSRFToken", csrfToken());
  upload.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
  upload.onloadend = () => {
    if (upload.status === 202) location.assign(upload.response.page);
    else fail(form, `The upload failed. ${explain({ status: upload.status, data: upload.response ?? {} })}`);
  };
  upload.send(body);
}

// A drop beside every form goes to the first; the browser must never open it.
const FORMS = "form[data-max-bytes]";
const formAt = (event) => event.target.closest?.(FORMS) ?? document.querySelector(FORMS);
const point = (form) =>
  [...document.forms].forEach((each) => each.classList.toggle("dragging", each === form));

addEventListener("dragover", (event) => {
  event.preventDefault();
  point(formAt(event));
});
addEventListener("dragleave", () => point(null));
addEventListener("drop", (event) => {
  event.preventDefault();
  point(null);
  const form = formAt(event);
  dropped(event.dataTransfer).then(
    (files) => send(form, files),
    (error) => fail(form, `The files could not be read: ${error.message}`),
  );
});
for (const form of document.querySelectorAll(FORMS)) form.onsubmit = () => false;
for (const input of document.querySelectorAll("input[type=file]")) {
  input.addEventListener("change", () => {
    send(input.form, [...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
    input.value = "";
  });
}
