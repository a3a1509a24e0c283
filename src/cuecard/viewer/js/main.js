// Showing what the address names.
import { showBar } from "./actions.js";
import { go, here, listFields, onMove, visit } from "./address.js";
import { currentView } from "./current_view.js";
import { showDetails } from "./details.js";
import { $, fill, make } from "./dom.js";
import { showHistory } from "./history_panel.js";
import "./keys.js";
import { leave, load, markOpen } from "./list.js";
import { showQuery } from "./search.js";
import { onChoice } from "./selection.js";
import { afterChange, ask } from "./server.js";
import { hush, warn } from "./toast.js";
import { VIEWS } from "./views.js";

const PAGE_ROWS = 50;
const tabs = [...document.querySelectorAll("nav button")];
let shown = {};

function markProject() {
  $("project").value = here().project;
  // The server, too, takes the first when the address names none that it knows.
  if (!$("project").value) $("project").selectedIndex = 0;
}

async function showProjects() {
  const projects = await ask("projects");
  fill($("project"), projects.map((one) => make("option", { value: one.tag }, `${one.name} (${one.notes.toLocaleString()})`)));
  markProject();
}

function showTools(view) {
  const controls = () => [...$("tools").querySelectorAll("select, button")];
  const focused = controls().indexOf(document.activeElement);
  fill($("tools"), view.tools?.());
  controls()[focused]?.focus();
}

function showFrame(view) {
  for (const tab of tabs) tab.ariaCurrent = String(VIEWS[tab.dataset.view] === view);
  document.querySelector("main").className = view.isWhole ? "whole" : "";
  $("left").hidden = Boolean(view.isWhole);
  markProject();
  showQuery();
  showBar(view);
  showHistory();
  markOpen();
}

function show() {
  const before = shown;
  shown = { view: here().view, project: here().project, ...visit() };
  const hasMoved = (...names) => names.some((name) => before[name] !== shown[name]);
  const view = currentView();
  if (hasMoved("project")) hush();
  if (hasMoved("view", "project")) leave();
  if (hasMoved("list")) showTools(view);
  showFrame(view);
  return Promise.all([
    hasMoved("list") && !view.isWhole && load(view, { isNew: true }),
    hasMoved("details") && showDetails(view, { isNew: true }),
  ]);
}

function showAgain() {
  const view = currentView();
  return Promise.all([showProjects(), showHistory(), !view.isWhole && load(view), showDetails(view)]);
}

// Only the project and the search go along to another tab.
function openTab(name) {
  const { project, q } = here();
  const cleared = Object.fromEntries(Object.keys(listFields()).map((field) => [field, ""]));
  return go({ ...cleared, open: "", project, view: name, q });
}

for (const tab of tabs) tab.onclick = () => openTab(tab.dataset.view);
$("project").onchange = () => go({ project: $("project").value, open: "" });
$("more").onclick = () => load(currentView(), { extra: PAGE_ROWS });
addEventListener("unhandledrejection", (event) => warn(`That did not work: ${event.reason.message}`));

onMove(show);
onChoice(() => showBar(currentView()));
afterChange(showAgain);
await showProjects().finally(show);
