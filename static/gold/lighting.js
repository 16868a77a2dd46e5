// Pointing at a point, or focusing it, lights its sources, and the reverse.

const LINKED = ".point, .source, .draft-point";

function citedBy(point) {
  const names = point.querySelectorAll("[data-cites]:not(input), input[data-cites]:checked");
  return [...names].map((name) => name.dataset.cites);
}

function linkedTo(element) {
  const card = element.closest(".review");
  const inPart = `[data-part=${element.closest("[data-part]").dataset.part}]`;
  if (element.matches(".source")) {
    const { by } = element.closest(".perspective").dataset;
    return [...card.querySelectorAll(`.point${inPart}`)].filter((point) => citedBy(point).includes(by));
  }
  return [...card.querySelectorAll(".perspective")]
    .filter((view) => citedBy(element).includes(view.dataset.by))
    .flatMap((view) => [view, ...view.querySelectorAll(inPart)]);
}

function light(target) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  const element = target?.closest?.(LINKED) ?? document.activeElement.closest(LINKED);
  if (element) for (const each of [element, ...linkedTo(element)]) each.classList.add("lit");
}

for (const type of ["pointerover", "focusin", "change"]) addEventListener(type, (event) => light(event.target));
addEventListener("focusout", (event) => light(event.relatedTarget));
