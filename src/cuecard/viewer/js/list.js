// The list of entries: its pages, its selection, and keeping the user's place in it.
import { go, here } from "./address.js";
import { $, fill, make } from "./dom.js";
import { ask } from "./server.js";

let latest = 0;
let lastChosen = 0;

export const rows = () => [...$("list").querySelectorAll("li > button")];
const boxes = () => [...$("list").querySelectorAll("input")];
export const chosen = () => boxes().filter((box) => box.checked).map((box) => box.value);

export function chooseAll() {
  const isAll = boxes().every((box) => box.checked);
  for (const box of boxes()) box.checked = !isAll;
  $("list").dispatchEvent(new Event("change"));
}

function choose(event) {
  const at = boxes().indexOf(event.target);
  const range = event.shiftKey ? boxes().slice(Math.min(at, lastChosen), Math.max(at, lastChosen) + 1) : [];
  for (const box of range) box.checked = event.target.checked;
  lastChosen = at;
}

export function markOpen() {
  for (const row of rows()) row.ariaCurrent = String(row.value === here().open);
}

function entry(view, item) {
  const box = view.keys && make("input", { type: "checkbox", value: item.id, tabIndex: -1, ariaLabel: "Select", onclick: choose });
  const row = make("button", { value: item.id, onclick: () => go({ open: item.id }) }, view.row(item, here().q));
  return make("li", {}, box, row);
}

// `how` is "new", "more", or "again", which keeps the length, the scroll and the focus.
export async function load(view, how) {
  const asked = ++latest;
  const { view: name, q = "", standing = "", source = "" } = here();
  const shown = rows().length;
  const range = { new: {}, more: { offset: shown }, again: { limit: shown } }[how];
  let answer;
  try {
    answer = await ask(name, { q, standing, source, ...range });
  } catch (error) {
    if (asked !== latest) return;
    if (how === "new") fill($("list"));
    $("more").hidden = true;
    $("count").textContent = `That did not work: ${error.message}`;
    return;
  }
  if (asked !== latest) return;
  const focused = rows().indexOf(document.activeElement);
  const scroll = how === "new" ? 0 : $("left").scrollTop;
  $("list")[how === "more" ? "append" : "replaceChildren"](...answer.items.map((item) => entry(view, item)));
  $("left").scrollTop = scroll;
  if (focused >= 0) (rows()[focused] ?? rows().at(-1) ?? $("search")).focus({ preventScroll: true });
  $("more").hidden = rows().length >= answer.total;
  const none = q || standing || source ? "Nothing matches." : view.empty;
  $("count").textContent = answer.total ? `${answer.total.toLocaleString()} found` : none;
  $("list").dispatchEvent(new Event("change"));
  markOpen();
}
