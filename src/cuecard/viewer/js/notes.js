// The lists of notes: those that are there, and those that were forgotten.
import { selectAll } from "./actions.js";
import { go, here } from "./address.js";
import { $, button, facts, highlighted, inline, make, select, when } from "./dom.js";
import { tag } from "./layout.js";
import { FORGET, RESTORE, STANDING_ACTIONS } from "./note_actions.js";
import { NEW, noteDetails } from "./note_details.js";
import { deedOf, sourceOf } from "./note_words.js";

function marksOf(note) {
  return [
    note.standing === "rule" && tag("rule", "good"),
    note.standing === "unconfirmed" && tag("unconfirmed", "warn"),
    note.global && tag("global", "plain"),
    note.is_guarded && tag("guard", "plain"),
    note.missing?.length > 0 && tag("stale", "warn"),
  ];
}

function row(note, query) {
  const about = facts(note.op ? deedOf(note) : sourceOf(note), when(note.date));
  about.append(" · ", ...highlighted(note.id, query).filter(Boolean));
  return [make("span", { className: "words" }, marksOf(note), inline(note.text, query)), about];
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
