// A project at a glance.
import { here } from "./address.js";
import { chart } from "./chart.js";
import { inline, make, plural } from "./dom.js";
import { givenText } from "./given.js";
import { card, columns, link, notice, quiet, sheet, tag } from "./layout.js";
import { pitfalls } from "./pitfalls.js";
import { review } from "./review.js";
import { rowsOf, sample, searchResults } from "./samples.js";
import { ask } from "./server.js";

const NO_OPENING = "Nothing yet. Chat as usual, or run `cuecard learn` to start from your past chats.";

function waitingCard(waiting) {
  const newRules = make("span", { className: "more" }, `Look over ${plural(waiting.new_rules, "new rule")}`);
  const rows = make(
    "div",
    { className: "rows" },
    waiting.problem && link("team", {}, waiting.problem, quiet(tag("cannot be read", "bad"))),
    rowsOf("review", review, waiting.review),
    rowsOf("pitfalls", pitfalls, waiting.pitfalls),
    waiting.new_rules > 0 && link("review", {}, newRules),
  );
  return card("Waiting for you", rows.hasChildNodes() ? rows : quiet("Nothing."));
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
  const beside = [waitingCard(project.waiting), lately, repeated];
  return sheet(project.name, project.folder, columns(openingCard(project), beside));
}

export const overview = { details, isWhole: true };
