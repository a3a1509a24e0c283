// Past chats.
import { go, here } from "./address.js";
import { button, facts, highlighted, inline, make, plural, prose, when } from "./dom.js";
import { listTitle } from "./layout.js";
import { markdown } from "./markdown.js";
import { ask, change } from "./server.js";

const MOST_NAMED = 10;

function lossOf(notes) {
  if (!notes.length) return "No note rests on it alone.";
  const named = notes.slice(0, MOST_NAMED).map((note) => `• ${note.always ? "Rule: " : ""}${note.text}`);
  return [`It takes ${plural(notes.length, "note")} with it:`, ...named].join("\n");
}

async function erase(id) {
  const notes = await ask("erasing", { id });
  if (!confirm(`Erase this chat? This cannot be undone.\n\n${lossOf(notes)}`)) return;
  const close = () => go({ open: "" }, { replace: true });
  await change("forget", { chat: id }, "The chat is erased.", { isFinal: true, then: close });
}

function stepsOf({ trace }, query) {
  if (!trace.length) return null;
  const steps = make("pre", {}, highlighted(trace.join("\n"), query));
  const open = Boolean(steps.querySelector("mark"));
  return make("details", { open }, make("summary", {}, plural(trace.length, "step")), steps);
}

function turnOf(turn, wanted) {
  const { q } = here();
  return make(
    "article",
    { className: turn.id === wanted ? "wanted" : "" },
    facts(when(turn.at), turn.branch, turn.id),
    turn.user && make("blockquote", { className: "asked" }, prose(turn.user, q)),
    stepsOf(turn, q),
    turn.replies.map((reply) => markdown(reply, q)),
  );
}

async function details(id) {
  const turns = await ask("chat", { id });
  const eraser = button("Erase this chat", () => erase(id), { className: "danger" });
  return [turns.map((turn) => turnOf(turn, id)), eraser];
}

function row(chat, query) {
  const text = make("span", { className: "clamped" }, inline(chat.text || "(no prompt is kept)", query));
  const length = chat.turns && plural(chat.turns, "turn");
  return [text, facts(when(chat.date), chat.host, length)];
}

export const chats = {
  row,
  details,
  tools: () => listTitle("Chats, latest first"),
  empty: "No chats yet. To take in past ones, run: cuecard import",
};
