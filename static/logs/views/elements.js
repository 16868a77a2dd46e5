// Building the views' elements. Text from a log is only ever added as text.

export function make(spec, properties = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length) element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

export const agentName = (name, colour) => make(`bdi.agent.c${colour}`, {}, name);
export const stepLink = (number, text = `step ${number}`) => make("a", { href: `#step-${number}` }, text);
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const plainKey = (event) => !(event.ctrlKey || event.metaKey || event.altKey);

// Focus inside what is replaced would otherwise fall to the top of the page.
export function refill(parent, children, fallback = parent) {
  const hadFocus = parent.contains(document.activeElement);
  parent.replaceChildren(...children.filter(Boolean));
  if (hadFocus) fallback.focus({ preventScroll: true });
}
