// The keys. Each acts on the list as it is shown. While that is still on its way, keys wait their turn.
import { act, actOnChosen, toggleAll } from "./actions.js";
import { currentView } from "./current_view.js";
import { $ } from "./dom.js";
import { currentRow, loaded, rowAround, rows } from "./list.js";
import { isTyping, searchNow } from "./search.js";
import { choose, chosen } from "./selection.js";
import { undo } from "./server.js";

const MOVES = ["ArrowDown", "ArrowUp", "ArrowRight", "Enter", "Escape"];
const pressed = [];
let isWorking = false;

const focus = (element) => element && (() => element.focus());
const takesText = (element) => element.matches("textarea, select, input:not([type=checkbox])");

async function enterList(rowToFocus) {
  if (isTyping()) searchNow();
  await loaded();
  rowToFocus()?.focus();
}

async function moveDown(row) {
  const isLast = row === rows().at(-1);
  if (isLast && !$("more").hidden) {
    $("more").click();
    await loaded();
  }
  rows()[rows().indexOf(rowAround(document.activeElement)) + 1]?.focus();
}

async function run(action, row) {
  const acting = chosen().length ? actOnChosen(action) : act(action, [row.value]);
  // Wait only if the rows on the page have run out. Others may follow.
  if (!rows().length) {
    await acting;
    await loaded();
    rows()[0]?.focus();
  }
}

function onRow(key, row) {
  if (key === "ArrowDown") return () => moveDown(row);
  if (key === "ArrowUp") return focus(rows()[rows().indexOf(row) - 1] ?? $("search"));
  if (key === "ArrowRight") return focus($("detail"));
  if (key === "Enter") return () => row.click();
  if (key === "Escape") return () => choose([]);
  if (key === "x") return () => row.previousElementSibling?.click();
  return undefined;
}

function onEntries(key, row) {
  const { actions } = currentView();
  if (!actions) return undefined;
  if (key === "a") return toggleAll;
  const action = actions.find((one) => one.key === (key === "Delete" ? "d" : key));
  const hasEntries = row || chosen().length > 0;
  return action && hasEntries ? () => run(action, row) : undefined;
}

function meaningOf(key, target) {
  const row = rowAround(target);
  if (key === "Escape" && $("history").matches(":popover-open")) return undefined;
  if (key === "Escape" && !row) return focus(currentRow());
  if (target === $("search") && (key === "ArrowDown" || key === "Enter")) return () => enterList(() => rows()[0]);
  if (takesText(target)) return undefined;
  if (key === "/") return focus($("search"));
  if (key === "u") return () => void undo();
  if (row) return onRow(key, row) ?? onEntries(key, row);
  // Letters that are typed in the details are not meant for the list.
  if ($("detail").contains(target) || currentView().isWhole) return undefined;
  return key === "ArrowDown" ? () => enterList(currentRow) : onEntries(key);
}

// A key that waited is no longer typed by the browser.
function type(key, target) {
  if (target !== $("search") || key.length > 1) return;
  target.value += key;
  target.dispatchEvent(new Event("input"));
}

async function work() {
  isWorking = true;
  try {
    while (pressed.length) {
      const key = pressed.shift();
      const action = meaningOf(key, document.activeElement);
      if (action) await action();
      else type(key, document.activeElement);
    }
  } finally {
    isWorking = false;
    pressed.length = 0;
  }
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const mustWait = isWorking && (key.length === 1 || key === "Delete" || MOVES.includes(key));
  if (!mustWait && !meaningOf(key, target)) return;
  event.preventDefault();
  // A key that is held down may move, but must not change row after row.
  if (event.repeat && (isWorking || !key.startsWith("Arrow"))) return;
  pressed.push(key);
  if (!isWorking) work();
});

// After a click, the keys that still wait would act on something else.
addEventListener("pointerdown", () => (pressed.length = 0));
