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
