// Past chats.
import { go, here } from "./address.js";
import { button, facts, highlighted, inline, make, plural, prose, when } from "./dom.js";
import { ask, change } from "./server.js";

const MOST_NAMED = 10;

async function erase(id) {
  const notes = await ask("erasing", { id });
  const named = notes.slice(0, MOST_NAMED).map((note) => `• ${note.always ? "Rule: " : ""}${note.text}`);
  const lost = notes.length ? `It takes ${plural(notes.length, "note")} with it:\n${named.join("\n")}` : "No note rests on it alone.";
  if (confirm(`Erase this chat? This cannot be undone.\n\n${lost}`)) {
    await change("forget", { chat: id }, "The chat is erased.", { then: () => go({ open: "" }, { replace: true }) });
  }
}

function turnOf(turn, wanted) {
  const { q } = here();
  const steps = make("pre", {}, highlighted(turn.trace.join("\n"), q));
  return make(
    "article",
    { className: turn.id === wanted ? "wanted" : "" },
    facts(when(turn.at), turn.branch, turn.id),
    make("blockquote", {}, prose(turn.user, q)),
    turn.trace.length > 0 && make("details", {}, make("summary", {}, plural(turn.trace.length, "step")), steps),
    turn.replies.map((reply) => prose(reply, q)),
  );
}

export const chats = {
  empty: "No chats yet. To take in past ones, run: cuecard import",
  row: (chat, query) => [inline(chat.text, query), facts(chat.host, when(chat.date), chat.turns && plural(chat.turns, "turn"))],
  details: async (id) => [
    (await ask("chat", { id })).map((turn) => turnOf(turn, id)),
    button("Erase this chat", () => erase(id), { className: "danger" }),
  ],
};
