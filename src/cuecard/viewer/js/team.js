// The team's file: its state, its lines, and the user's rules that contradict the repository.
import { here } from "./address.js";
import { facts, inline, make, plural } from "./dom.js";
import { card, item, link, notice, quiet, sheet } from "./layout.js";
import { muteButton } from "./muting.js";
import { ask } from "./server.js";

const CONFLICT = "The file has an unresolved merge conflict. Until you resolve it, the lines of both sides count.";

function stateOf(team) {
  if (team.problem) return notice("bad", `Cannot be read: ${team.problem}`);
  if (!team.exists) return notice("plain", inline("This repository has no team file. `cuecard share` writes your rules to one."));
  if (team.stopped) return notice("warn", inline(`Not in force: ${team.stopped}`));
  if (team.has_conflict) return notice("warn", CONFLICT);
  if (!team.total) return notice("plain", "The file has no bullets, so it tells agents nothing.");
  const muted = team.muted > 0 && `, and ${team.muted} muted for you`;
  return notice("good", `${plural(team.total - team.muted, "line")} in force`, muted, ".");
}

function clashOf({ rule, statement }) {
  return make(
    "div",
    { className: "group" },
    make("blockquote", {}, inline(rule.text), quiet("Your rule")),
    make("blockquote", {}, inline(statement.text), quiet(statement.place)),
    link("review", { open: rule.id }, "Settle it"),
  );
}

function lineOf(line) {
  const guards = line.guards.length > 0 && `guards ${line.guards.join(", ")}`;
  return item({
    text: inline(line.text, here().q),
    about: facts(`line ${line.line}`, guards),
    control: muteButton(line, "Mute for me"),
    isMuted: line.is_muted,
  });
}

function linesCard(title, lines) {
  return lines.length > 0 && card(title, lines.map(lineOf));
}

async function details() {
  const team = await ask("team", { q: here().q ?? "" });
  const purpose = inline(`\`${team.file}\` holds what your team tells every agent. To change a line for everyone, edit that file and commit it.`);
  return sheet(
    "The team's file",
    purpose,
    stateOf(team),
    team.clashes.length > 0 && card("Your rules that contradict the repository", team.clashes.map(clashOf)),
    linesCard("Rules", team.lines.filter((line) => line.standing === "rule")),
    linesCard("Notes and pitfalls", team.lines.filter((line) => line.standing !== "rule")),
    team.total > 0 && !team.lines.length && quiet("Nothing matches."),
  );
}

export const team = { details, isWhole: true };
