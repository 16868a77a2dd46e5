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
        className: "hint",
        textContent: "This is what you typed earlier. It is not saved yet.",
      });
      field.after(note);
    }
    field.addEventListener("input", () => sessionStorage.setItem(key, field.value));
  } catch {
    // Storage is blocked, and the form works as any other.
  }
}
