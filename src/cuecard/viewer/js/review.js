// What waits for the user's word, as in `cuecard review`.
import { go, here } from "./address.js";
import { side } from "./conflict.js";
import { button, facts, inline, make, part, plural, when } from "./dom.js";
import { draftOf } from "./drafts.js";
import { editor } from "./editor.js";
import { actions, link, listTitle, notice, quiet, tag } from "./layout.js";
import { rowAfter } from "./list.js";
import { evidenceOf, missingNames } from "./note_details.js";
import { RISKY } from "./note_words.js";
import { ask, change, refresh } from "./server.js";
import { warn } from "./toast.js";

const REASONS = {
  clash: { mark: "contradicts the repository", tone: "warn", means: "Agents are given both, and cannot follow both." },
  conflict: { mark: "sync conflict", tone: "bad", means: "Two of your machines changed this note, each without seeing the other's change." },
  unconfirmed: { mark: "needs your yes", tone: "warn", means: "No agent is given it until you keep it." },
  stale: { mark: "stale", tone: "warn", means: "Agents are given it with a warning." },
  learned: { mark: "new rule", tone: "good", means: "It was learned from your chats, and agents are given it already." },
};

// Each is the server's name for a choice, its button, and what is said afterwards.
const RULE = ["rule", "Keep as my rule", "Kept as your rule."];
const NOTE = ["note", "Keep as a note", "Kept as a note."];
const DROP = ["drop", "Drop it", "Dropped 1 note."];
const KEEP = ["keep", "It is still right", "Kept as it is."];
const FIRST = ["drop", "Keep this one", "Kept the one in force."];
const SECOND = ["instead", "Use this one", "Replaced the one in force."];
const BOTH = ["both", "Keep both", "Kept both."];

const quoted = (text) => make("blockquote", {}, inline(text));

const isFinal = ({ reason }, choice) => choice === "keep" || (choice === "rule" && reason === "clash");

async function settle(waiting, choice, message) {
  const { id, seen } = waiting;
  const next = rowAfter(id, [id])?.value ?? "";
  const then = () => here().open === id && go({ open: next }, { replace: true });
  try {
    await change("settle", { id, seen, choice }, message, { isFinal: isFinal(waiting, choice), then });
  } catch (error) {
    warn(`That did not work: ${error.message}.`);
    await refresh();
  }
}

function choiceButton(waiting, [choice, label, message], className = "") {
  // The second of a double click must not settle the next note too.
  return button(label, (event) => event.detail < 2 && settle(waiting, choice, message), { className });
}

function version(note) {
  const patterns = [...note.guards, ...note.guard_paths];
  return [quoted(note.text), patterns.length > 0 && facts(`Guards: ${patterns.join(", ")}`)];
}

function sideBySide(waiting) {
  const inForce = side("In force", waiting.rivals.map(version), choiceButton(waiting, FIRST));
  const other = side(waiting.reason === "conflict" ? "The other version" : "Waiting", version(waiting), choiceButton(waiting, SECOND));
  return [make("div", { className: "sides" }, inForce, other), actions(choiceButton(waiting, BOTH))];
}

function alone(waiting) {
  const theirs = waiting.contradicts.map(({ place, text }) => side(place, quoted(text)));
  const texts = theirs.length ? make("div", { className: "sides" }, side("Your rule", version(waiting)), theirs) : version(waiting);
  const [first, ...others] = waiting.reason === "stale" ? [KEEP] : [RULE, NOTE];
  const keeping = [choiceButton(waiting, first, "primary"), others.map((choice) => choiceButton(waiting, choice))];
  const warning = isFinal(waiting, first[0]) && quiet(`“${first[1]}” cannot be undone.`);
  return [texts, actions(keeping, choiceButton(waiting, DROP, "danger")), warning];
}

function explanation({ reason, missing, rivals, standing, is_risky: isRisky }) {
  const { tone, means } = REASONS[reason];
  const isOrphan = reason === "conflict" && !rivals.length;
  const gone = missing.length > 0 && [missingNames(missing), " "];
  return notice(tone, gone, means, isOrphan && " The other version is gone.", isRisky && standing === "unconfirmed" && RISKY);
}

async function details(id) {
  const waiting = await ask("waiting", { id });
  if (!waiting) return make("p", {}, "This no longer waits for you. ", link("notes", { open: id }, "Open the note"));
  const note = await ask("why", { id });
  const editing = make("details", { open: Boolean(draftOf(id)) }, make("summary", {}, "Edit it"), editor(note));
  const quotes = waiting.quotes.map(({ quote, at }) => make("blockquote", {}, inline(quote), facts(when(at))));
  return [
    part(REASONS[waiting.reason].mark, explanation(waiting), waiting.rivals.length ? sideBySide(waiting) : alone(waiting), editing),
    quotes.length ? part(`Said in ${plural(waiting.times ?? quotes.length, "chat")}`, quotes) : part("Evidence", evidenceOf(note)),
  ];
}

function row(waiting, query) {
  const { mark, tone } = REASONS[waiting.reason];
  return [make("span", { className: "words" }, inline(waiting.text, query)), quiet(tag(mark, tone), when(waiting.date))];
}

export const review = {
  row,
  details,
  tools: () => listTitle("Waiting for you"),
  empty: "Nothing waits for review.",
  help: "Sync conflicts, stale notes, and rules that were learned or need your yes.",
};
