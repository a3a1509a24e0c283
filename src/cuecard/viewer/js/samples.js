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

// Draw the first entries as their own view does, each a link to it.
export function rowsOf(name, view, { total, items }, q = "") {
  const shown = items.slice(0, MOST_SHOWN);
  const rows = shown.map((entry) => link(name, { q, open: entry.id }, view.row(entry, q)));
  const more = total - shown.length;
  const rest = more > 0 && link(name, { q }, make("span", { className: "more" }, `${more.toLocaleString()} more`));
  return [rows, rest];
}

// Return null if that view has no such entry.
export async function sample(name, q = "") {
  const { view, title } = SAMPLED[name];
  const answer = await ask(name, { q });
  if (!answer.total) return null;
  const heading = answer.is_closest ? `${title}: the closest, as none has all these words` : title;
  return card(heading, make("div", { className: "rows" }, rowsOf(name, view, answer, q)));
}

export async function searchResults(query) {
  const cards = await Promise.all(Object.keys(SAMPLED).map((name) => sample(name, query)));
  const found = cards.some(Boolean) ? cards : quiet("Nothing matches.");
  return sheet(`Results for “${query}”`, "In this project's notes, remarks, pitfalls, chats and prompts.", found);
}
