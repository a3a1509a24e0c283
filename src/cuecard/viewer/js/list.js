// The list of entries: its rows, its pages, and the user's place in it.
import { go, here, listFields } from "./address.js";
import { $, fill, make } from "./dom.js";
import { followScroll, markPlace, placeIn } from "./place.js";
import { chosen, keepOnly, onChoice, setChosen } from "./selection.js";
import { ask, whenSettled } from "./server.js";

let latest = 0;
let loading;
let lastTicked = "";

export const rows = () => [...$("list").querySelectorAll(":scope > li > button")];
export const rowAround = (element) => element.closest("#list > li")?.lastElementChild;
const rowWith = (id) => rows().find((row) => row.value === id);
export const currentRow = () => rowWith(here().open) ?? rowWith(placeIn("list").cursor) ?? rows()[0];

function askList(more) {
  const { view, ...filters } = listFields();
  return ask(view, { ...filters, ...more });
}

export const everyId = async () => (await askList({ ids: "1" })).ids;

function tick(id, { shiftKey, target }) {
  const ids = rows().map((row) => row.value);
  const ends = [ids.indexOf(id), ids.indexOf(shiftKey ? lastTicked : id)].filter((at) => at >= 0);
  setChosen(ids.slice(Math.min(...ends), Math.max(...ends) + 1), target.checked);
  lastTicked = id;
}

function markChosen() {
  const ids = new Set(chosen());
  for (const box of $("list").querySelectorAll("input")) box.checked = ids.has(box.value);
}

export function markOpen() {
  const { open } = here();
  for (const row of rows()) row.ariaCurrent = String(row.value === open);
}

function entry(view, item) {
  const { id } = item;
  const box = view.actions && make("input", { type: "checkbox", value: id, tabIndex: -1, ariaLabel: "Select" });
  if (box) box.onclick = (event) => tick(id, event);
  const row = make("button", { value: id, onclick: () => go({ open: id }) }, view.row(item, here().q));
  row.onfocus = () => markPlace("list", { cursor: id });
  return make("li", {}, box, row);
}

// The row that takes the place of this one, when all these go.
export function rowAfter(id, goingIds) {
  const going = new Set(goingIds);
  const staying = (some) => some.filter((row) => !going.has(row.value));
  const at = Math.max(0, rows().indexOf(rowWith(id)));
  return staying(rows().slice(at))[0] ?? staying(rows()).at(-1);
}

// Done before the server has answered, so that the next key meets the list as it will be.
export function takeOut(ids) {
  const going = new Set(ids);
  const focused = rowAround(document.activeElement);
  const next = focused && rowAfter(focused.value, ids);
  for (const row of rows()) {
    if (going.has(row.value)) row.parentElement.remove();
  }
  next?.focus({ preventScroll: true });
}

function countOf(view, { total, is_closest: isClosest }) {
  const { view: name, project, ...filters } = listFields();
  const number = total.toLocaleString();
  if (!total) return Object.keys(filters).length ? "Nothing matches." : view.empty;
  return isClosest ? `None has all these words. The closest ${number}:` : `${number} found`;
}

function draw(view, answer) {
  const focused = rowAround(document.activeElement);
  const position = rows().indexOf(focused);
  fill($("list"), answer.items.map((item) => entry(view, item)));
  $("more").hidden = answer.items.length >= answer.total;
  $("count").textContent = countOf(view, answer);
  markOpen();
  markChosen();
  if (focused) (rowWith(focused.value) ?? rows()[position] ?? rows().at(-1))?.focus({ preventScroll: true });
}

async function read(length) {
  const [answer, ids] = await Promise.all([askList({ limit: length }), chosen().length > 0 && everyId()]);
  return { ...answer, ids };
}

export function leave() {
  latest += 1;
  $("left").ariaBusy = "true";
  $("count").textContent = "";
  $("more").hidden = true;
  fill($("list"));
}

// Show as much of the list as the user last had, and `extra` rows more.
export function load(view, options) {
  loading = fetchAndDraw(view, options);
  return loading;
}

export async function loaded() {
  const awaited = loading;
  await awaited;
  if (awaited !== loading) await loaded();
}

async function fetchAndDraw(view, { isNew = false, extra = 0 } = {}) {
  const asked = ++latest;
  const isWanted = () => asked === latest;
  if (isNew) $("left").ariaBusy = "true";
  const length = (placeIn("list").length ?? 0) + extra;
  const answer = await whenSettled(() => read(length), isWanted).catch((error) => ({ error }));
  if (!isWanted()) return;
  if (answer.error) return fail(answer.error);
  const isArriving = $("left").ariaBusy === "true";
  const scroll = isArriving ? placeIn("list").scroll : $("left").scrollTop;
  draw(view, answer);
  if (answer.ids) keepOnly(answer.ids);
  markPlace("list", { length: Math.max(length, answer.items.length) });
  $("left").scrollTop = scroll ?? 0;
  $("left").ariaBusy = "false";
  if (isArriving && document.activeElement === document.body) rowWith(placeIn("list").cursor)?.focus({ preventScroll: true });
}

function fail(error) {
  // The rows of another list must not pass for this one's.
  if ($("left").ariaBusy === "true") leave();
  $("count").textContent = `That did not work: ${error.message}`;
}

followScroll("list", $("left"));
onChoice(markChosen);
