// One note: its form, where it came from, and what has happened to it.
import { act } from "./actions.js";
import { button, facts, inline, make, part, when } from "./dom.js";
import { draftOf } from "./drafts.js";
import { editor } from "./editor.js";
import { link, notice } from "./layout.js";
import { FORGET, RESTORE } from "./note_actions.js";
import { deedOf, sourceOf } from "./note_words.js";
import { ask } from "./server.js";

export const NEW = "new";

export function missingNames(names) {
  const listed = names.map((name, at) => [at > 0 && ", ", make("code", {}, name)]);
  return ["The repository no longer has ", listed, "."];
}

export function evidenceOf(note) {
  return note.evidence.map((turn) => [
    make("blockquote", {}, inline(turn.user), facts(turn.host, when(turn.date))),
    link("chats", { open: turn.id }, "Open the chat"),
  ]);
}

function waitingNotice(note) {
  const toReview = link("review", { open: note.id }, "Review it");
  if (note.against.length) return notice("warn", "It disagrees with “", inline(note.against.join("” and “")), "”. ", toReview);
  return note.missing.length > 0 && notice("warn", missingNames(note.missing), " ", toReview);
}

function live(note) {
  const forget = button("Forget this note", () => act(FORGET, [note.id]), { className: "danger" });
  return part(note.standing, waitingNotice(note), editor(note, forget));
}

function removed(note) {
  const restore = button("Bring it back", () => act(RESTORE, [note.id]), { className: "primary" });
  return part(note.op ? deedOf(note) : "removed", make("blockquote", {}, inline(note.text || "It was erased for good.")), note.op && restore);
}

// What was typed must stay within reach, whatever has become of the note.
const unsaved = (id) => part("Your unsaved changes", editor({ id, boxes: draftOf(id).was }));

export async function noteDetails(id) {
  if (id === NEW) return part("New note", editor({}));
  const note = await ask("why", { id }).catch((error) => (draftOf(id) ? null : Promise.reject(error)));
  if (!note) return unsaved(id);
  const evidence = evidenceOf(note);
  return [
    note.removed ? [draftOf(id) && unsaved(id), removed(note)] : live(note),
    part("Evidence", evidence.length ? evidence : facts("No stored turn", sourceOf(note))),
    part("Earlier words", note.replaced.map((old) => make("p", {}, inline(old)))),
    part("History", note.history.map((step) => facts(when(step.at), deedOf(step)))),
  ];
}
