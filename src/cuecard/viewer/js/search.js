// The search box.
import { go, here } from "./address.js";
import { $ } from "./dom.js";

const PAUSE_MS = 150;
let timer;

export const isTyping = () => timer !== undefined;

export function searchNow() {
  clearTimeout(timer);
  timer = undefined;
  return go({ q: $("search").value }, { replace: Boolean(here().q) });
}

export function showQuery() {
  const { q = "" } = here();
  if (!isTyping() && $("search").value !== q) $("search").value = q;
}

$("search").oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(searchNow, PAUSE_MS);
};
