// What each prompt was given. One that was typed many times is one row.
import { go, here } from "./address.js";
import { facts, inline, make, part, prose, select, when } from "./dom.js";
import { givenText } from "./given.js";
import { listTitle, tag } from "./layout.js";
import { ask } from "./server.js";

const START = "(chat start)";

const timesOf = ({ times }) => times > 1 && `${times.toLocaleString()} times`;
const timeOf = ({ times, at }) => (times > 1 ? `last on ${when(at)}` : when(at));

function answerOf(answer) {
  const title = answer.text ? `Given about ${answer.tokens} tokens` : "Given nothing";
  const about = facts(timesOf(answer), timeOf(answer), answer.host);
  return part(title, about, answer.text && givenText(answer));
}

async function details(id) {
  const { prompt, answers } = await ask("prompt", { id });
  const asked = make("blockquote", { className: "asked" }, prose(prompt || START, here().q));
  return [part("Prompt", asked), answers.map(answerOf)];
}

function sizeOf({ times, tokens }) {
  if (!tokens) return tag("nothing given", "plain");
  return tag(`${times > 1 ? "up to" : "about"} ${tokens} tokens`, "good");
}

function row(entry, query) {
  const text = make("span", { className: "clamped" }, inline(entry.prompt || START, query));
  const about = facts(timesOf(entry), timeOf(entry), entry.host);
  about.prepend(sizeOf(entry));
  return [text, about];
}

function tools() {
  const choices = { "": "All prompts", given: "Those given something" };
  const filter = select("Show", here().only ?? "", choices, (event) => go({ only: event.target.value }));
  return [listTitle("Recent prompts"), filter];
}

export const given = { row, details, tools, empty: "No prompts yet." };
