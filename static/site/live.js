// Keeps an element with data-live up to date, until the server sends it without that attribute.
// With data-live="reload", the whole page is then loaded anew, so that its own live parts start.

async function follow(element) {
  const trouble = Object.assign(document.createElement("p"), {
    className: "notice error",
    textContent: "This may be out of date: the server is not answering, or you were signed out.",
  });
  let shown = element.innerHTML;
  for (let wait = 250; ; wait = Math.min(wait * 1.4, 3000)) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    const html = await fetch(location.href).then((reply) => reply.text()).catch(() => "");
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById(element.id);
    if (!fresh) {
      element.before(trouble);
      continue;
    }
    trouble.remove();
    if (element.dataset.live === "reload" && !fresh.hasAttribute("data-live")) return location.reload();
    if (fresh.innerHTML !== shown) element.innerHTML = shown = fresh.innerHTML;
    if (!fresh.hasAttribute("data-live")) return element.removeAttribute("data-live");
  }
}

document.querySelectorAll("[data-live]").forEach(follow);
