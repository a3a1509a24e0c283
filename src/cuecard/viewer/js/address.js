// What is on show lives in the address, so that Back and reload keep it.
const listeners = [];

export const here = () => ({ view: "overview", ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) });
export const addressOf = (place) => `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
export const linkTo = (view, more) => addressOf({ project: here().project, view, ...more });

export function go(changes, { replace = false } = {}) {
  const address = addressOf({ ...here(), ...changes });
  if (address !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address);
  return Promise.all(listeners.map((listener) => listener()));
}

export function onMove(listener) {
  listeners.push(listener);
  addEventListener("popstate", () => listener());
}
