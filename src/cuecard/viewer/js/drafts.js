// What was typed into a note's form and not saved: `typed`, what the boxes held before (`was`), and any `conflict`.
import { projectInView } from "./history.js";
import { store, stored, unstore } from "./stored.js";

const keyOf = (id) => `draft ${id || projectInView()}`;

export const draftOf = (id) => stored(keyOf(id));
export const keepDraft = (id, draft) => store(keyOf(id), draft);
export const dropDraft = (id) => unstore(keyOf(id));

export function changesIn({ was, typed }) {
  return Object.fromEntries(Object.entries(typed).filter(([name, value]) => value !== was[name]));
}

// The note may have changed since. The boxes that were not typed in must show it as it is now.
export function draftOver(id, boxes) {
  const draft = draftOf(id) ?? { was: boxes, typed: boxes };
  const changes = changesIn(draft);
  const before = Object.fromEntries(Object.keys(changes).map((name) => [name, draft.was[name]]));
  return { ...draft, was: { ...boxes, ...before }, typed: { ...boxes, ...changes } };
}
