// The entries that are ticked. They are kept by id, as most may not be on the page yet.
import { visit } from "./address.js";
import { store, stored } from "./stored.js";

const listeners = [];
const key = () => `chosen ${visit().list}`;

export const chosen = () => stored(key()) ?? [];
export const onChoice = (listener) => listeners.push(listener);

export function choose(ids) {
  store(key(), ids);
  for (const listener of listeners) listener();
}

export function setChosen(ids, isChosen) {
  const changed = new Set(ids);
  const others = chosen().filter((id) => !changed.has(id));
  choose(isChosen ? [...others, ...ids] : others);
}

export function keepOnly(ids) {
  const present = new Set(ids);
  choose(chosen().filter((id) => present.has(id)));
}
