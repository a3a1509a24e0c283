// What is on show lives in the address, so that Back and reload keep it.
const listeners = [];
let last;

export const here = () => ({ view: "overview", ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) });
export const addressOf = (place) => `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
export const linkTo = (view, more) => addressOf({ project: here().project, view, ...more });

// All but the open entry says which list is on show.
export function listFields() {
  const { open, ...fields } = here();
  return fields;
}

// Names for this visit to the list, and to the details. Back and reload come to the same names again.
export const visit = () => last.names;

function arrive() {
  const { project, view, open } = here();
  const list = JSON.stringify(Object.entries(listFields()).sort());
  const shows = { list, details: open ? `${project} ${view} ${open}` : list };
  const nameOf = (pane) => (last?.shows[pane] === shows[pane] ? last.names[pane] : crypto.randomUUID());
  const names = history.state ?? { list: nameOf("list"), details: nameOf("details") };
  history.replaceState(names, "");
  last = { shows, names };
}

function moved() {
  arrive();
  return Promise.all(listeners.map((listener) => listener()));
}

export function go(changes, { replace = false } = {}) {
  const address = addressOf({ ...here(), ...changes });
  if (address !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address);
  return moved();
}

export const onMove = (listener) => listeners.push(listener);

addEventListener("popstate", moved);
arrive();
