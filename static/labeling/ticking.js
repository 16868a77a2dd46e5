// Ticking logs on the assignment page: all at once, or a run of them with Shift.

const all = document.getElementById("tick-all");
const boxes = [...document.querySelectorAll("input[name=log]")];
const everything = document.querySelector("input[name=everything]");
let last;

function show() {
  const ticked = boxes.filter((box) => box.checked).length;
  const count = everything?.checked ? Number(everything.dataset.logs) : ticked;
  all.checked = ticked === boxes.length;
  all.indeterminate = ticked > 0 && !all.checked;
  const output = document.getElementById("ticked");
  if (output) output.value = `${count.toLocaleString("en")} ${count === 1 ? "log" : "logs"} ticked`;
}

if (all) {
  all.oninput = () => boxes.forEach((box) => (box.checked = all.checked));
  boxes.forEach((box, at) => {
    box.onclick = ({ shiftKey }) => {
      const from = shiftKey ? (last ?? at) : at;
      boxes.slice(Math.min(from, at), Math.max(from, at) + 1).forEach((each) => (each.checked = box.checked));
      last = at;
    };
  });
  document.getElementById("bulk").addEventListener("change", show);
  show();
}
