// What memory did, as a bar for each day.
import { make } from "./dom.js";
import { quiet } from "./layout.js";

const SERIES = [
  {
    name: "given",
    holds: "rules, recalled items, ways round",
    count: (day) => day.rules_given + day.recalled + day.pitfalls_told,
  },
  {
    name: "prevented",
    holds: "pitfalls avoided, calls stopped",
    count: (day) => day.pitfalls_avoided + day.guards_fired,
  },
];

function barOf({ name, count }, day, most) {
  const bar = make("i", { className: name });
  bar.style.height = `${(100 * count(day)) / most}%`;
  return bar;
}

function columnOf(day, most) {
  const bars = SERIES.map((series) => barOf(series, day, most));
  const counts = SERIES.map(({ name, count }) => `${count(day)} ${name}`);
  const title = `${day.day}: ${counts.join(", ")}`;
  const dayOfMonth = day.day.slice(8);
  return make("div", { title, role: "img", ariaLabel: title }, make("div", {}, bars), quiet(dayOfMonth));
}

function legendOf({ name, holds, count }, days) {
  const total = days.reduce((sum, day) => sum + count(day), 0);
  const swatch = make("i", { className: name });
  return make("small", { className: "legend" }, swatch, make("b", {}, `${total.toLocaleString()} ${name}`), `: ${holds}`);
}

export function chart(days) {
  const most = Math.max(1, ...SERIES.flatMap(({ count }) => days.map(count)));
  const columns = days.map((day) => columnOf(day, most));
  return [make("div", { className: "chart" }, columns), SERIES.map((series) => legendOf(series, days))];
}
