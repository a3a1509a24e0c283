// Showing what the address names, and the keys.
import { go, here, onMove } from "./address.js";
import { $, fill, make } from "./dom.js";
import { chooseAll, chosen, load, markOpen, rows } from "./list.js";
import { afterChange, ask, tell } from "./server.js";
import { VIEWS } from "./views.js";

const HELP = "Choose an entry. ↑ and ↓ move, Enter opens, → goes to the details, Esc comes back.";
const tabs = [...document.querySelectorAll("nav button")];
const currentView = () => (Object.hasOwn(VIEWS, here().view) ? VIEWS[here().view] : VIEWS.overview);
let shown = {};
let latest = 0;

async function showDetails({ isSame = false } = {}) {
  const asked = ++latest;
  const view = currentView();
  const { open } = here();
  const pane = $("detail");
  const scroll = isSame ? pane.scrollTop : 0;
  if (pane.contains(document.activeElement)) pane.focus();
  // The last entry's buttons must not stay under the next one's name.
  if (!isSame) fill(pane);
  const help = [HELP, view.help].map((text) => make("small", {}, text));
  const failed = (error) => make("p", { className: "danger", role: "alert" }, `That did not work: ${error.message}`);
  const content = open || view.isWhole ? await view.details(open).catch(failed) : help;
  if (asked !== latest) return;
  fill(pane, content);
  pane.scrollTop = scroll;
  if (!isSame) pane.querySelector(".wanted")?.scrollIntoView();
}

async function showProjects() {
  const projects = await ask("projects");
  fill($("project"), projects.map((one) => make("option", { value: one.tag }, `${one.name} (${one.notes.toLocaleString()})`)));
  $("project").value = here().project ?? projects[0].tag;
}

function show() {
  const [before, now] = [shown, here()];
  const hasMoved = (...names) => names.some((name) => before[name] !== now[name]);
  const view = currentView();
  shown = now;
  for (const tab of tabs) tab.ariaCurrent = String(VIEWS[tab.dataset.view] === view);
  document.querySelector("main").className = view.isWhole ? "whole" : "";
  $("left").hidden = Boolean(view.isWhole);
  $("project").value = now.project ?? $("project").options[0]?.value;
  if ($("search").value !== (now.q ?? "")) $("search").value = now.q ?? "";
  const isFiltering = $("tools").contains(document.activeElement);
  if (hasMoved("view") || (hasMoved("standing", "source") && !isFiltering)) fill($("tools"), view.tools?.());
  if (hasMoved("view", "project")) fill($("list"));
  markOpen();
  return Promise.all([
    hasMoved("view", "project", "q", "standing", "source") && !view.isWhole && load(view, "new"),
    hasMoved("view", "project", "open") && showDetails(),
  ]);
}

function keyAction(event) {
  const { key, target } = event;
  const isTyping = target.matches("textarea, select, input:not([type=checkbox])");
  const row = target.closest("li")?.querySelector("button");
  const at = rows().indexOf(row);
  const current = () => rows().find((one) => one.ariaCurrent === "true") ?? rows()[0];
  const focus = (element) => element && (() => element.focus());
  if (key === "Escape") return focus(current());
  if (key === "ArrowDown" && (row || target === $("search"))) return focus(rows()[at + 1]);
  if (isTyping) return undefined;
  if (key === "ArrowDown" && (target === document.body || target.closest("nav"))) return focus(current());
  if (key === "ArrowUp" && row) return focus(rows()[at - 1] ?? $("search"));
  if (key === "ArrowRight" && row) return focus($("detail"));
  if (key === "/") return focus($("search"));
  if (key === "u") return () => $("undo")?.click();
  const keys = currentView().keys;
  if (!keys || !row || event.repeat) return undefined;
  if (key === "x") return () => row.previousSibling.click();
  if (key === "a") return chooseAll;
  return keys[key] && (() => keys[key](chosen().length ? chosen() : [row.value]));
}

addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey) && keyAction(event);
  if (action) {
    event.preventDefault();
    action();
  }
});
addEventListener("unhandledrejection", (event) => tell(`That did not work: ${event.reason.message}`));

for (const tab of tabs) tab.onclick = () => go({ view: tab.dataset.view, open: "", standing: "", source: "" });
let typing;
$("search").oninput = () => {
  clearTimeout(typing);
  const search = () => go({ q: $("search").value, view: currentView().isWhole ? "notes" : here().view }, { replace: Boolean(here().q) });
  typing = setTimeout(search, 150);
};
$("project").onchange = () => go({ project: $("project").value, open: "" });
$("more").onclick = () => load(currentView(), "more");

onMove(show);
afterChange(() => Promise.all([showProjects(), !currentView().isWhole && load(currentView(), "again"), showDetails({ isSame: true })]));
await Promise.all([showProjects(), show()]);
