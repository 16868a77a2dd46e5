// A mark's fields, and what becomes of edits made to one mark in two places.

export const BLANK = {
  failure: false,
  reason: "",
  ideal_action: "",
  category: "",
  quote: "",
  decisive: false,
};
const FIELDS = Object.keys(BLANK);
const TYPED = ["reason", "ideal_action"];

export const fieldsOf = (mark) => Object.fromEntries(FIELDS.map((name) => [name, mark[name]]));
export const same = (one, other) => FIELDS.every((name) => one[name] === other[name]);

// Each side keeps the fields that it changed. Where both typed in one field, no word is dropped.
export function combine(base, mine, theirs) {
  const value = {};
  let doubled = false;
  for (const name of FIELDS) {
    const [was, ours, others] = [base[name], mine[name], theirs[name]];
    if (ours === was) value[name] = others;
    else if (others === was || !TYPED.includes(name) || ours.includes(others)) value[name] = ours;
    else if (others.includes(ours)) value[name] = others;
    else {
      value[name] = `${others}\n\n${ours}`;
      doubled = true;
    }
  }
  // An edit from before someone rewrote a step and unmarked it must not turn it into a vote.
  const worked = (mark) => TYPED.some((name) => mark[name] !== base[name]);
  if (!theirs.failure && worked(theirs) && worked(mine)) value.failure = false;
  return { value, doubled };
}
