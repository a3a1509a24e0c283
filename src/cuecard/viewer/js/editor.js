// The form that adds or edits a note.
import { go } from "./address.js";
import { conflictBox } from "./conflict.js";
import { button, facts, fill, make, select } from "./dom.js";
import { changesIn, draftOf, draftOver, dropDraft, keepDraft } from "./drafts.js";
import { BOXES, SCOPES, STANDINGS } from "./note_words.js";
import { change, refresh } from "./server.js";

const BLANK = { text: "", standing: "note", scope: "project", cues: "", guards: "", guard_paths: "" };
const MASKED = "Saved, with a secret masked: [REDACTED_SECRET] stands in its place, as Cuecard keeps no secrets.";
const HOLDS_SECRET = "MEMORY.md has a secret here, which is shown masked. If you change that box, the mask replaces it.";
const saving = new Set(); // The ids of the notes. A form may be drawn again meanwhile.

function controls(values) {
  const area = (name, placeholder) => make("textarea", { name, placeholder, rows: 2, value: values[name] });
  const labelled = (text, control) => make("label", {}, make("small", {}, text), control);
  const choice = (name, choices) => Object.assign(select(BOXES[name], values[name], choices), { name });
  const text = area("text", "One or two sentences that make sense alone");
  Object.assign(text, { ariaLabel: "The note's text", rows: Math.max(4, values.text.split("\n").length + 1) });
  return [
    text,
    make("div", { className: "pair" }, choice("standing", STANDINGS), choice("scope", SCOPES)),
    labelled(`${BOXES.cues}: words that should bring it up, with commas`, area("cues", "")),
    make(
      "div",
      { className: "pair guards" },
      labelled(`${BOXES.guards}, one a line`, area("guards", "such as npm *")),
      labelled(`${BOXES.guard_paths}, one a line`, area("guard_paths", "such as migrations/*")),
    ),
  ];
}

function news(answer) {
  if (answer.conflict) return "";
  if (answer.is_masked) return MASKED;
  return answer.is_known ? "That note was there already." : "Saved.";
}

// `id` is the form's note, and `target` the one to write to. They differ after a conflict.
function send(id, target, { was, typed }, isOnShow) {
  const sent = draftOf(id) ?? { was, typed };
  const before = Object.fromEntries(Object.entries(was).map(([name, value]) => [`was_${name}`, value]));
  const then = (answer) => {
    const latest = draftOf(id) ?? sent;
    if (answer.conflict) return keepDraft(id, { ...latest, conflict: answer.conflict });
    dropDraft(id);
    const typedSince = changesIn({ was: sent.typed, typed: latest.typed });
    if (Object.keys(typedSince).length) keepDraft(answer.id, { was: answer.boxes, typed: { ...answer.boxes, ...typedSince } });
    if (isOnShow()) go({ open: answer.id }, { replace: true });
  };
  return change("edit", { id: target, ...typed, ...before }, news, { then });
}

export function editor({ id = "", boxes = BLANK, holds_secret: holdsSecret }, ...moreButtons) {
  const address = location.hash;
  const current = () => draftOver(id, boxes);
  const problem = make("p", { className: "danger", role: "alert" });
  const conflictPlace = make("div", {});

  async function save(target, draft) {
    if (saving.has(id)) return;
    saving.add(id);
    try {
      await send(id, target, draft, () => location.hash === address);
    } catch (error) {
      problem.textContent = `Not saved: ${error.message}`;
      problem.scrollIntoView({ block: "nearest" });
    } finally {
      saving.delete(id);
    }
  }

  function discard() {
    const theirs = current().conflict?.id ?? id;
    dropDraft(id);
    return theirs === id ? refresh() : go({ open: theirs }, { replace: true });
  }

  function saveMine() {
    const { conflict, typed } = current();
    const mine = { ...conflict.boxes, ...changesIn(current()), text: typed.text };
    return save(conflict.id, { was: conflict.boxes, typed: mine });
  }

  const saveAsNew = () => save("", current());
  const discardButton = button("Discard my changes", discard);
  const buttons = make("div", { className: "actions" }, make("button", { className: "primary" }, "Save"), discardButton, moreButtons);
  const form = make("form", { className: "editor" }, conflictPlace, holdsSecret && facts(HOLDS_SECRET), controls(current().typed), buttons, problem);

  function showState() {
    const { typed, conflict } = current();
    form.querySelector(".guards").hidden = typed.standing !== "rule";
    discardButton.hidden = !draftOf(id);
    buttons.hidden = Boolean(conflict);
    fill(conflictPlace, conflict && conflictBox({ theirs: conflict.boxes, mine: typed }, { saveMine, saveAsNew, discard }));
  }

  form.oninput = ({ target }) => {
    const draft = current();
    keepDraft(id, { ...draft, typed: { ...draft.typed, [target.name]: target.value } });
    showState();
  };
  form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    save(id, current());
  };
  showState();
  return form;
}
