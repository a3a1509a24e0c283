// The lists of notes: those that are there, and those that were forgotten.
import { selectAll } from "./actions.js";
import { go, here } from "./address.js";
import { $, badge, button, facts, highlighted, inline, make, select, when } from "./dom.js";
import { FORGET, RESTORE, STANDING_ACTIONS } from "./note_actions.js";
import { NEW, noteDetails } from "./note_details.js";
import { howItWent, sourceOf } from "./note_words.js";

function row(note, query) {
  const marks = [note.standing !== "note" && note.standing, note.global && "global", note.is_guarded && "guard", note.missing?.length && "stale"];
  const about = facts(note.op ? howItWent(note) : sourceOf(note), when(note.date));
  about.append(" · ", ...highlighted(note.id, query).filter(Boolean));
  return [make("span", { className: "words" }, marks.filter(Boolean).map(badge), inline(note.text, query)), about];
}

async function add() {
  await go({ open: NEW });
  $("detail").querySelector("textarea")?.focus();
}

function tools() {
  const filter = (label, name, choices) => select(label, here()[name] ?? "", choices, (event) => go({ [name]: event.target.value }));
  return [
    filter("Show", "standing", { "": "All kinds", rule: "Rules", note: "Plain notes", unconfirmed: "Unconfirmed" }),
    filter("Made by", "source", { "": "By anyone", own: "By me", learned: "From chats" }),
    selectAll(),
    button("Add a note", add, { className: "primary" }),
  ];
}

export const notes = {
  row,
  tools,
  details: noteDetails,
  actions: [...STANDING_ACTIONS, FORGET],
  empty: "No notes yet. Tell your agent a convention, or add one here.",
  help: "Choose a note, to edit it and see where it came from.",
};

export const forgotten = {
  row,
  tools: selectAll,
  details: noteDetails,
  actions: [RESTORE],
  empty: "Nothing has been forgotten.",
  help: "Notes that were forgotten, dropped or replaced. Any can be brought back.",
};
