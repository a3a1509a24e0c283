// What you keep telling your agents: each remark on how to work here, with the chats that said it.
import { here } from "./address.js";
import { button, inline, make, part, plural } from "./dom.js";
import { day, link, listTitle, notice, quiet, tag } from "./layout.js";
import { RISKY } from "./note_words.js";
import { ask, change } from "./server.js";
import { wordingForm } from "./wording.js";

const STATES = {
  own: { mark: "your rule", tone: "good", means: "It is a rule of your own, so learning never changes it." },
  rule: { mark: "given", tone: "good", means: "Agents are given it. Keep it, and learning can no longer reword or retire it." },
  unconfirmed: { mark: "needs your yes", tone: "warn", means: "No agent is given it until you keep it." },
  heard: { mark: "not given", tone: "plain", means: "It is not given yet. Keep it, or wait for more chats to say it." },
  note: { mark: "kept as a note", tone: "plain", means: "It is a plain note, recalled only when it matters." },
  dropped: { mark: "dropped", tone: "plain", means: "It is not given, however often you say it." },
};

const isOwnRule = (line) => line.state === "rule" && line.is_own;
const stateOf = (line) => STATES[isOwnRule(line) ? "own" : line.state];
const timesOf = (line) => `${line.times}${line.is_capped ? "+" : ""}`;

function spanOf({ quotes }) {
  const days = new Set([day(quotes[0].at), day(quotes.at(-1).at)]);
  return [...days].join(" to ");
}

function row(line, query) {
  const { mark, tone } = stateOf(line);
  const times = make("b", { className: "times", title: "The chats that said it" }, `${timesOf(line)}×`);
  const body = make("span", {}, inline(line.text, query), quiet(tag(mark, tone), spanOf(line)));
  return make("span", { className: "counted" }, times, body);
}

function choices(line) {
  const { id } = line;
  // The notes' journal cannot make a line one that was only heard again.
  const opposite = line.state === "heard" && ["hear-line", { id }];
  const keep = (text) => change("keep-line", { id, was: line.text, text }, "It is now a rule of your own.", { opposite });
  const drop = () => change("drop-line", { id }, "Dropped. It will not come back.", { opposite });
  return wordingForm({
    id,
    label: "The rule's text",
    text: line.text,
    submit: isOwnRule(line) ? "Save" : "Keep as my rule",
    save: keep,
    others: line.state !== "dropped" && button("Drop it", drop, { className: "danger" }),
  });
}

function quoteOf({ at, quote, turn }) {
  const words = quote ? inline(quote, here().q) : "(the quote has expired)";
  const source = quote ? link("chats", { open: turn }, day(at)) : day(at);
  return make("blockquote", {}, words, quiet(source));
}

async function details(id) {
  const line = await ask("line", { id });
  const { mark, tone, means } = stateOf(line);
  const isWarned = line.risky && line.state !== "rule";
  const chats = line.is_capped ? `${line.times} chats or more` : plural(line.times, "chat");
  return [
    part(mark, notice(tone, means, isWarned && RISKY), choices(line)),
    part("Disagrees with your rule", line.against.map((text) => make("p", {}, inline(text)))),
    part(`Said in ${chats}`, line.quotes.toReversed().map(quoteOf)),
  ];
}

export const ledger = {
  row,
  details,
  tools: () => listTitle("What you keep telling your agents"),
  empty: "Nothing has been heard yet. To read your past chats, run: cuecard learn",
};
