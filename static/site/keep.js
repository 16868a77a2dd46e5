// Keeps what is typed in a data-keep form through a reload or an expired sign-in.

const saved = Boolean(document.querySelector(".flash.success"));

for (const field of document.querySelectorAll("[data-keep] textarea")) {
  const key = `rashomon:${location.pathname}:${field.name}`;
  try {
    if (saved) sessionStorage.removeItem(key);
    const kept = sessionStorage.getItem(key);
    if (kept !== null && kept !== field.value) {
      field.value = kept;
      const note = Object.assign(document.createElement("div"), {
        className: "notice",
        textContent: "This is what you typed earlier, and it is not saved yet. ",
      });
      const discard = Object.assign(document.createElement("button"), {
        type: "button",
        className: "link",
        textContent: "Discard it",
      });
      discard.onclick = () => {
        sessionStorage.removeItem(key);
        field.value = field.defaultValue;
        note.remove();
      };
      note.append(discard);
      field.before(note);
    }
    field.addEventListener("input", () => sessionStorage.setItem(key, field.value));
  } catch {
    // Storage is blocked, and the form works as any other.
  }
}
