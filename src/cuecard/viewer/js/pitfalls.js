// Commands that failed, and the ways round them.
import { here } from "./address.js";
import { button, facts, highlighted, inline, make, part, plural } from "./dom.js";
import { day, link, listTitle, notice, quiet, tag } from "./layout.js";
import { muteButton } from "./muting.js";
import { ask, change } from "./server.js";
import { wordingForm } from "./wording.js";

const STANDINGS = {
  told: { mark: "given", tone: "good", means: "An agent that meets this error is told the way round." },
  own: { mark: "your fix", tone: "good", means: "An agent that meets this error is told your fix." },
  unsafe: { mark: "unsafe", tone: "bad", means: "What worked gets past a safeguard, so no agent is told of it." },
  unjudged: { mark: "not known to be safe", tone: "warn", means: "No agent is told of it, unless you save it as your fix." },
  muted: { mark: "dismissed", tone: "plain", means: "You dismissed it, so no agent is told of it." },
};

const standingOf = (pitfall) => STANDINGS[pitfall.is_muted ? "muted" : pitfall.standing];
const metIn = (pitfall) => `in ${plural(pitfall.chats, "chat")}`;

function row(pitfall, query) {
  const { mark, tone } = standingOf(pitfall);
  const failed = make("span", { className: "clamped command" }, highlighted(pitfall.failed, query));
  const error = make("small", { className: "clamped" }, highlighted(pitfall.error, query));
  const about = facts(metIn(pitfall), day(pitfall.at), pitfall.has_lapsed && "not met lately");
  about.prepend(tag(mark, tone));
  return [failed, error, about];
}

// With no text, it goes back to what was found.
function correct(pitfall, text) {
  const { id } = pitfall;
  const before = pitfall.standing === "own" ? pitfall.worked : "";
  const message = text ? "Your fix is saved." : "Your fix is removed.";
  return change("correct-pitfall", { id, text }, message, { opposite: ["correct-pitfall", { id, text: before }] });
}

function choices(pitfall) {
  const isOwn = pitfall.standing === "own";
  const save = (text) => {
    if (!text.trim()) throw new Error("type the command that agents should run");
    return correct(pitfall, text);
  };
  return wordingForm({
    id: pitfall.id,
    label: "The way round",
    text: pitfall.worked,
    className: "command",
    submit: "Save as my fix",
    save,
    others: [isOwn && button("Remove my fix", () => correct(pitfall, "")), muteButton(pitfall, "Dismiss this pitfall")],
  });
}

async function details(id) {
  const pitfall = await ask("pitfall", { id });
  const { mark, tone, means } = standingOf(pitfall);
  const printed = (text) => make("pre", {}, highlighted(text, here().q));
  const source = link("chats", { open: pitfall.turn }, "Open the chat");
  const history = quiet(`${plural(pitfall.times, "time")} ${metIn(pitfall)} · `, source);
  const told = pitfall.told && !pitfall.is_muted && make("blockquote", {}, inline(pitfall.told));
  return [
    part(mark, notice(tone, means)),
    part("What failed", printed(pitfall.failed), printed(pitfall.error), history),
    part("The way round", choices(pitfall)),
    part("What an agent is told", told),
  ];
}

export const pitfalls = {
  row,
  details,
  tools: () => listTitle("Commands that failed"),
  empty: "No pitfalls yet. To look for them in past chats, run: cuecard import",
};
