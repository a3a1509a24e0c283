// A text that an agent is given, item by item.
import { here } from "./address.js";
import { inline, make } from "./dom.js";
import { item, opening, quiet } from "./layout.js";
import { muteButton } from "./muting.js";

const HEADINGS = {
  rule: "Your rules",
  learned: "What you have asked for before",
  team: "From the team's file",
  pitfall: "Pitfalls",
  work: "Recent work",
  summary: "Summary",
  recalled: "Recalled",
  supermemory: "From Supermemory",
  notice: "From Cuecard",
  other: "Other",
};

function entry(given) {
  return item({
    text: opening(given.id, inline(given.text, here().q)),
    about: given.about && quiet(given.about),
    control: given.can_mute && muteButton(given),
    isMuted: given.is_muted,
  });
}

function group(heading, items) {
  return items.length > 0 && make("div", { className: "group" }, make("h3", {}, heading), items.map(entry));
}

export function givenText({ text, items }) {
  const groups = Object.entries(HEADINGS).map(([kind, heading]) => {
    return group(heading, items.filter((one) => one.kind === kind));
  });
  const exact = make("details", {}, make("summary", {}, "The exact text"), make("pre", {}, text));
  return [groups, exact];
}
