// A project at a glance.
import { here } from "./address.js";
import { chart } from "./chart.js";
import { inline } from "./dom.js";
import { givenText } from "./given.js";
import { card, columns, item, link, notice, quiet, sheet, tag } from "./layout.js";
import { sample, searchResults } from "./samples.js";
import { ask } from "./server.js";

// Each kind of thing that waits, and the view that settles it.
const WAITING = {
  team: { mark: "team's file", tone: "bad", view: "team" },
  clashes: { mark: "contradicts the repository", tone: "warn", view: "team" },
  unconfirmed: { mark: "needs your yes", tone: "warn", view: "review" },
  stale: { mark: "may be stale", tone: "warn", view: "review" },
  pitfalls: { mark: "no safe way round", tone: "bad", view: "pitfalls" },
};
const NO_OPENING = "Nothing yet. Chat as usual, or run `cuecard learn` to start from your past chats.";

function waitingOf(kind, { total, items }) {
  const { mark, tone, view } = WAITING[kind];
  const entries = items.map(({ id, text }) => {
    const linked = link(view, { open: id }, inline(text));
    return item({ text: linked, about: quiet(tag(mark, tone)) });
  });
  const more = total - items.length;
  return [entries, more > 0 && quiet(link(view, {}, `${more.toLocaleString()} more like this`))];
}

function waitingCard(waiting) {
  const kinds = Object.keys(WAITING).filter((kind) => waiting[kind].total);
  const entries = kinds.map((kind) => waitingOf(kind, waiting[kind]));
  return card("Waiting for you", entries.length ? entries : quiet("Nothing."));
}

function openingCard({ stopped, opening }) {
  if (stopped) return card("A new chat opens with nothing", notice("warn", inline(stopped)));
  if (!opening.text) return card("A new chat opens with nothing", quiet(inline(NO_OPENING)));
  return card(`A new chat opens with about ${opening.tokens} tokens`, givenText(opening));
}

async function details() {
  const query = here().q?.trim();
  if (query) return searchResults(query);
  const [project, repeated] = await Promise.all([ask("overview"), sample("ledger")]);
  const lately = card(`The last ${project.days.length} days`, chart(project.days));
  const beside = [waitingCard(project.waiting), repeated, lately];
  return sheet(project.name, project.folder, columns(openingCard(project), beside));
}

export const overview = { details, isWhole: true };
