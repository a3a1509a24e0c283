// The pane that shows the open entry, or a whole page.
import { here } from "./address.js";
import { $, fill, make } from "./dom.js";
import { followScroll, placeIn } from "./place.js";
import { whenSettled } from "./server.js";

const KEYS = [["↑ ↓", "move"], ["Enter", "open"], ["→", "go to the details"], ["Esc", "come back"], ["/", "search"]];
const CHOOSING = [["x", "select"], ["a", "select all that match"]];
const pane = $("detail");
let latest = 0;

function help({ actions, help }) {
  const own = actions ? [...CHOOSING, ...actions.map(({ key, label }) => [key, label.toLowerCase()])] : [];
  const lines = [...KEYS, ...own, ["u", "undo"]].map(([key, does]) => [make("dt", {}, make("kbd", {}, key)), make("dd", {}, does)]);
  return make("div", { className: "keys" }, make("p", {}, help ?? "Choose an entry."), make("dl", {}, lines));
}

const failed = (error) => make("p", { className: "danger", role: "alert" }, `That did not work: ${error.message}`);

// Someone may be typing while the pane is drawn again.
function refill(content) {
  const { name, selectionStart, selectionEnd } = document.activeElement;
  const hadFocus = pane.contains(document.activeElement);
  fill(pane, content);
  if (!hadFocus) return;
  const same = name ? pane.querySelector(`[name="${name}"]`) : null;
  (same ?? pane).focus({ preventScroll: true });
  same?.setSelectionRange?.(selectionStart, selectionEnd);
}

export async function showDetails(view, { isNew = false } = {}) {
  const asked = ++latest;
  const isWanted = () => asked === latest;
  const { open } = here();
  if (isNew) {
    pane.ariaBusy = "true";
    if (pane.contains(document.activeElement)) pane.focus();
    fill(pane); // The last entry's buttons must not stay under the next one's name.
  }
  const read = () => view.details(open).catch(failed);
  const content = open || view.isWhole ? await whenSettled(read, isWanted) : help(view);
  if (!isWanted()) return;
  const isArriving = pane.ariaBusy === "true";
  const scroll = isArriving ? placeIn("details").scroll : pane.scrollTop;
  refill(content);
  pane.scrollTop = scroll ?? 0;
  if (scroll === undefined) pane.querySelector(".wanted")?.scrollIntoView();
  pane.ariaBusy = "false";
}

followScroll("details", pane);
