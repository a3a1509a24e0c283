// What the user marked as not useful in this project.
import { here } from "./address.js";
import { inline, plural } from "./dom.js";
import { card, item, opening, quiet, sheet } from "./layout.js";
import { muteButton } from "./muting.js";
import { ask } from "./server.js";

const KINDS = { n: "Note", p: "Pitfall", t: "Past turn" };
const PURPOSE = "Agents are not given these in this project. A search still finds the notes and turns.";
const RULE = "A rule, so it still opens chats. To stop that, make it a plain note.";
const NONE = "Nothing. To put something here, open a prompt and choose “Not useful here” beside what it was given.";

function entry({ id, text, is_rule: isRule }) {
  const kind = id.startsWith("team-") ? "From the team's file" : KINDS[id[0]];
  return item({
    text: opening(id, inline(text, here().q)),
    about: quiet(isRule ? RULE : kind),
    control: muteButton({ id, is_muted: true }),
  });
}

async function details() {
  const { q = "" } = here();
  const { total, items } = await ask("muted", { q });
  const none = quiet(q ? "Nothing matches." : NONE);
  return sheet("Not useful here", PURPOSE, card(plural(total, "item"), total ? items.map(entry) : none));
}

export const muted = { details, isWhole: true };
