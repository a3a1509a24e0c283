// What the page calls a note's parts.
export const STANDINGS = { note: "Note: recalled when it matters", rule: "Rule: opens every chat", unconfirmed: "Unconfirmed: never given" };
export const SCOPES = { project: "This project", global: "Every project" };
export const BOXES = { standing: "Kind", scope: "Scope", cues: "Cues", guards: "Commands that it stops", guard_paths: "Files that it protects" };

const SOURCES = { user: "by you", hand: "written in MEMORY.md", learned: "learned from chats", chat: "said in a chat", agent: "saved by an agent" };
const LEARNERS = ["consolidate", "ledger"];

export const sourceOf = (note) => SOURCES[note.source] ?? note.source;

export function howItWent({ op, by }) {
  if (op === "drop") return LEARNERS.includes(by) ? "dropped by learning" : "dropped";
  return { forget: "forgotten", supersede: "replaced by a newer note" }[op] ?? "removed";
}
