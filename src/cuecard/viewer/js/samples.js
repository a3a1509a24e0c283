// The first entries of other views, on cards. The overview's search shows one for each.
import { chats } from "./chats.js";
import { make } from "./dom.js";
import { card, link, quiet, sheet } from "./layout.js";
import { ledger } from "./ledger.js";
import { notes } from "./notes.js";
import { pitfalls } from "./pitfalls.js";
import { given } from "./prompts.js";
import { ask } from "./server.js";

const MOST_SHOWN = 4;
const SAMPLED = {
  notes: { view: notes, title: "Notes" },
  ledger: { view: ledger, title: "What you keep telling your agents" },
  pitfalls: { view: pitfalls, title: "Pitfalls" },
  chats: { view: chats, title: "Chats" },
  given: { view: given, title: "Prompts" },
};

// Return null if that view has no such entry.
export async function sample(name, q = "") {
  const { view, title } = SAMPLED[name];
  const { total, items } = await ask(name, { q });
  if (!total) return null;
  const rows = items.slice(0, MOST_SHOWN).map((entry) => link(name, { q, open: entry.id }, view.row(entry, q)));
  const rest = total > MOST_SHOWN && link(name, { q }, `See all ${total.toLocaleString()}`);
  return card(title, make("div", { className: "rows" }, rows), rest);
}

export async function searchResults(query) {
  const cards = await Promise.all(Object.keys(SAMPLED).map((name) => sample(name, query)));
  const found = cards.some(Boolean) ? cards : quiet("Nothing matches.");
  return sheet(`Results for “${query}”`, "In this project's notes, remarks, pitfalls, chats and prompts.", found);
}
