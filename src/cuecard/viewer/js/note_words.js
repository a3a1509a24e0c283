// What the page calls a note's parts.
export const STANDINGS = { note: "Note: recalled when it matters", rule: "Rule: opens every chat", unconfirmed: "Unconfirmed: never given" };
export const SCOPES = { project: "This project", global: "Every project" };
export const BOXES = { standing: "Kind", scope: "Scope", cues: "Cues", guards: "Commands that it stops", guard_paths: "Files that it protects" };
export const RISKY = " It allows something that is hard to take back.";

const SOURCES = { user: "by you", hand: "written in MEMORY.md", learned: "learned from chats", chat: "said in a chat", agent: "saved by an agent" };
const DEEDS = { add: "added", update: "changed", forget: "forgotten", drop: "dropped", supersede: "replaced", undo: "a change was undone" };
const DOERS = { consolidate: "by learning", ledger: "by learning", hand: "in MEMORY.md", review: "in review", sync: "by sync", import: "by import" };

export const sourceOf = (note) => SOURCES[note.source] ?? note.source;

// What a line of the journal did to a note, such as "dropped by learning".
export const deedOf = ({ op, by }) => [DEEDS[op] ?? op, DOERS[by]].filter(Boolean).join(" ");
