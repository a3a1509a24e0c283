// Notes, those that were forgotten, and the form that edits one.
import { go, here, linkTo } from "./address.js";
import { $, badge, button, facts, highlighted, inline, make, part, plural, select, when } from "./dom.js";
import { chooseAll, chosen } from "./list.js";
import { ask, change, refresh } from "./server.js";

const NEW = "new";
const STANDINGS = { note: "Note: recalled when it matters", rule: "Rule: opens every chat", unconfirmed: "Unconfirmed: never given" };
const SCOPES = { project: "This project", global: "Every project" };
const REMOVALS = { forget: "forgotten", drop: "dropped", supersede: "replaced by a newer note" };
const BLANK = { id: "", version: "", text: "", standing: "note", cues: [], guards: [], guard_paths: [] };

// What was typed and not saved, with the version that it started from. It outlives a reload.
const draftKey = (id) => `draft ${id || here().project}`;
const draftOf = (id) => JSON.parse(sessionStorage.getItem(draftKey(id)));
const dropDraft = (id) => sessionStorage.removeItem(draftKey(id));

function forget(ids) {
  const then = () => ids.includes(here().open) && go({ open: "" }, { replace: true });
  return change("forget", { id: ids.join("\n") }, `Forgot ${plural(ids.length, "note")}.`, { then });
}

const setStanding = (standing) => (ids) =>
  change("standing", { id: ids.join("\n"), standing }, `${plural(ids.length, "note")} set to “${standing}”.`);

function fieldsOf(note) {
  const { id, version, text, standing } = note;
  const lists = { cues: note.cues.join(", "), guards: note.guards.join("\n"), guard_paths: note.guard_paths.join("\n") };
  return { id, version, text, standing, scope: note.global ? "global" : "project", ...lists };
}

function editor(note) {
  const values = draftOf(note.id) ?? fieldsOf(note);
  const area = (name, rows, placeholder) => make("textarea", { name, rows, placeholder, value: values[name] });
  const labelled = (text, control) => make("label", {}, make("small", {}, text), control);
  const choice = (label, name, choices) => Object.assign(select(label, values[name], choices), { name });
  const guards = make(
    "div",
    { className: "pair", hidden: values.standing !== "rule" },
    labelled("Commands that it stops, one a line", area("guards", 2, "such as npm *")),
    labelled("Files that it protects, one a line", area("guard_paths", 2, "such as migrations/*")),
  );
  const save = make("button", { className: "primary" }, "Save");
  const problem = make("p", { className: "danger", role: "alert" });
  const discard = button("Discard my changes", () => {
    dropDraft(note.id);
    return refresh();
  });
  discard.hidden = !draftOf(note.id);
  const form = make(
    "form",
    {},
    Object.assign(area("text", 4, "One or two sentences that make sense alone"), { ariaLabel: "The note's text" }),
    make("div", { className: "pair" }, choice("Kind", "standing", STANDINGS), choice("Scope", "scope", SCOPES)),
    labelled("Cues: words that should bring it up, with commas. A rewrite clears the old ones.", area("cues", 2, "")),
    guards,
    make("div", { className: "actions" }, save, discard, note.id && button("Forget this note", () => forget([note.id]), { className: "danger" })),
    problem,
  );
  const typed = () => ({ ...values, ...Object.fromEntries(new FormData(form)) });
  form.oninput = () => {
    sessionStorage.setItem(draftKey(note.id), JSON.stringify(typed()));
    guards.hidden = typed().standing !== "rule";
    discard.hidden = false;
  };
  const saved = ({ id }) => {
    dropDraft(note.id);
    if (form.isConnected) go({ open: id }, { replace: true });
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      await change("edit", typed(), "Saved.", { then: saved });
    } catch (error) {
      problem.textContent = `Not saved: ${error.message}`;
      problem.scrollIntoView({ block: "nearest" });
      form.ariaBusy = "false";
    }
  };
  return form;
}

function removed(note) {
  const restore = button("Bring it back", () => change("restore", { id: note.id }, "It is back."), { className: "primary" });
  return part("Forgotten", make("blockquote", {}, note.text || "It was erased for good."), note.text && restore);
}

async function details(id) {
  if (id === NEW) return part("New note", editor(BLANK));
  const note = await ask("why", { id });
  const evidence = note.evidence.map((turn) => [
    make("blockquote", {}, inline(turn.user), facts(turn.host, when(turn.date))),
    make("a", { href: linkTo("chats", { open: turn.id }) }, "Open the chat"),
  ]);
  return [
    note.removed ? removed(note) : part(note.standing, editor(note)),
    part("Disagrees with", note.against.map((text) => make("p", {}, text))),
    part("Evidence", evidence.length ? evidence : make("p", {}, `No stored turn. Source: ${note.source}.`)),
    part("Replaced", note.replaced.map((old) => make("p", {}, old))),
    part("History", note.history.map((step) => facts(when(step.at), step.op, step.by))),
  ];
}

function row(note, query) {
  const isGuarded = note.guards.length || note.guard_paths.length;
  const marks = [note.standing !== "note" && note.standing, note.global && "global", isGuarded && "guard"];
  const about = facts(REMOVALS[note.op] ?? note.source, when(note.date));
  about.append(" · ", ...highlighted(note.id, query).filter(Boolean));
  return [marks.filter(Boolean).map(badge), inline(note.text, query), about];
}

const keys = { r: setStanding("rule"), n: setStanding("note"), c: setStanding("unconfirmed"), d: forget, Delete: forget };

function tools() {
  const filter = (label, name, choices) => select(label, here()[name] ?? "", choices, (event) => go({ [name]: event.target.value }));
  const labels = { r: "Make rules", n: "Make notes", c: "Unconfirm", d: "Forget" };
  const bulk = make("span", { hidden: true }, Object.entries(labels).map(([key, label]) => button(label, () => keys[key](chosen()))));
  $("list").onchange = () => (bulk.hidden = !chosen().length);
  return [
    filter("Show", "standing", { "": "All kinds", rule: "Rules", note: "Plain notes", unconfirmed: "To review" }),
    filter("Made by", "source", { "": "By anyone", own: "By me", learned: "From chats" }),
    button("Select all", chooseAll),
    button("Add a note", () => go({ open: NEW }).then(() => $("detail").querySelector("textarea")?.focus())),
    bulk,
  ];
}

export const notes = {
  row,
  details,
  tools,
  keys,
  empty: "No notes yet. Tell your agent a convention, or add one here.",
  help: "x selects, a selects all. r makes a rule, n a note, c unconfirms, d forgets, u undoes.",
};
export const forgotten = { row, details, empty: "Nothing has been forgotten." };
