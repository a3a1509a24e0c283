// A project at a glance.
import { linkTo } from "./address.js";
import { facts, inline, make, plural } from "./dom.js";
import { exactText, givenItem } from "./prompts.js";
import { ask } from "./server.js";

const SERIES = {
  gave: ["given: rules, recalled items, ways round", (day) => day.rules_given + day.recalled + day.pitfalls_told],
  prevented: ["prevented: pitfalls avoided, calls stopped", (day) => day.pitfalls_avoided + day.guards_fired],
};

const card = (title, ...content) => make("div", { className: "card" }, make("h2", {}, title), content);
const quiet = (text) => make("small", {}, text);

function chart(days) {
  const series = Object.entries(SERIES);
  const most = Math.max(1, ...series.flatMap(([, [, count]]) => days.map(count)));
  const columns = days.map((day) => {
    const bars = series.map(([name, [, count]]) => {
      const bar = make("i", { className: name });
      bar.style.height = `${(100 * count(day)) / most}%`;
      return bar;
    });
    const title = `${day.day}: ${series.map(([name, [, count]]) => `${name} ${count(day)}`).join(", ")}`;
    return make("div", { title, role: "img", ariaLabel: title }, make("div", {}, bars), quiet(day.day.slice(8)));
  });
  const legend = series.map(([name, [label, count]]) => {
    const total = days.reduce((sum, day) => sum + count(day), 0);
    return make("small", { className: "legend" }, make("i", { className: name }), `${total} ${label}`);
  });
  return [make("div", { className: "chart" }, columns), legend];
}

function review({ total, items }) {
  if (!total) return quiet("Nothing.");
  const link = make("a", { href: linkTo("notes", { standing: "unconfirmed" }) }, `Review ${plural(total, "note")}`);
  return [items.map((note) => make("p", {}, inline(note.text))), link];
}

function pitfall(known) {
  const history = make("p", {}, make("code", {}, known.failed), " failed; ", make("code", {}, known.worked), " worked.");
  return [history, facts(known.error, `in ${plural(known.chats, "chat")}`)];
}

async function details() {
  const { opening, items, tokens, days, pitfalls, review: waiting } = await ask("overview");
  const given = [items.map((item) => givenItem(item, { canMute: false })), exactText(opening)];
  return make(
    "div",
    { className: "cards" },
    card(`A new chat opens with about ${tokens} tokens`, opening ? given : quiet("Nothing yet. Chat as usual, or run: cuecard import")),
    make(
      "div",
      {},
      card(`The last ${days.length} days, as observed`, chart(days)),
      card("Waiting for review", review(waiting)),
      card("Recurring pitfalls", pitfalls.length ? pitfalls.map(pitfall) : quiet("None.")),
    ),
  );
}

export const overview = { details, isWhole: true };
