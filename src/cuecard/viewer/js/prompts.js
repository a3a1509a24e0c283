// What each prompt was given. One that was typed many times is one row.
import { here } from "./address.js";
import { facts, inline, make, part, prose, when } from "./dom.js";
import { givenText } from "./given.js";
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
  if (!tokens) return "nothing given";
  return `${times > 1 ? "up to" : "about"} ${tokens} tokens`;
}

function row(entry, query) {
  const text = make("span", { className: "clamped" }, inline(entry.prompt || START, query));
  return [text, facts(timesOf(entry), timeOf(entry), entry.host, sizeOf(entry))];
}

export const given = { row, details, empty: "No prompts yet." };
