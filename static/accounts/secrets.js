// Links and tokens are shown once, in the reply to a form. So no form here may be sent twice.

async function copy(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    return document.execCommand("copy"); // plain HTTP has no navigator.clipboard
  }
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    const copied = await copy(button.previousElementSibling);
    for (const label of document.querySelectorAll("[data-copy] > :first-child")) label.textContent = "Copy";
    button.firstElementChild.textContent = copied ? "Copied" : "Copy it by hand";
    if (copied) button.focus();
  });
}

// A reload then fetches the page, instead of making a link that ends the one just copied.
const once = document.querySelector("[data-shown-once]");
if (once) history.replaceState(null, "", once.dataset.shownOnce);

const DOUBLE_CLICK = 2000;
for (const form of document.querySelectorAll("main form")) {
  let sent = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sent < DOUBLE_CLICK) event.preventDefault();
    else sent = event.timeStamp;
  });
}
