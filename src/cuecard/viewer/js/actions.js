// Acting on a list's entries, by key or by button. A view's `actions` each have a `key`, a `label`,
// `run(ids)`, and `takesOut()`, which says whether the entries will then leave the list.
import { go, here, visit } from "./address.js";
import { $, button, fill, make } from "./dom.js";
import { actions } from "./layout.js";
import { currentRow, everyId, takeOut } from "./list.js";
import { choose, chosen } from "./selection.js";
import { refresh, whenSettled } from "./server.js";
import { warn } from "./toast.js";

export async function act(action, ids) {
  if (action.takesOut()) {
    takeOut(ids);
    if (ids.includes(here().open)) go({ open: "" }, { replace: true });
  }
  try {
    await action.run(ids);
  } catch (error) {
    warn(`That did not work: ${error.message}.`);
    await refresh();
  }
}

export function actOnChosen(action) {
  const ids = chosen();
  const wasInBar = $("bulk").contains(document.activeElement);
  choose([]);
  const acting = act(action, ids);
  if (wasInBar) currentRow()?.focus({ preventScroll: true });
  return acting;
}

export async function toggleAll() {
  const { list } = visit();
  const ids = await whenSettled(everyId, () => list === visit().list);
  if (ids) choose(chosen().length === ids.length ? [] : ids);
}

export const selectAll = () => button("Select all", toggleAll, { title: "All that match, shown or not (a)" });

export function showBar(view) {
  const count = chosen().length;
  if (!count || !view.actions) return fill($("bulk"));
  const buttons = view.actions.map((action) => button(action.label, () => actOnChosen(action), { title: `Key: ${action.key}` }));
  const clear = button("Clear", () => choose([]));
  fill($("bulk"), make("strong", {}, `${count.toLocaleString()} selected`), clear, actions(buttons));
}
