// The list of the changes to the project in view.
import { $, button, facts, fill, inline, make, when } from "./dom.js";
import { projectInView, stepsOf } from "./history.js";
import { ask, undo } from "./server.js";

const batchOf = (step) => step.reverse?.[1]?.batch;

function line(step, sample) {
  const about = facts(when(step.at), step.reverse ? step.isRefused && "could not be undone" : "cannot be undone");
  const words = make("div", {}, step.said, sample && make("p", {}, inline(sample)), about);
  return make("div", { className: "step" }, words, step.reverse && button("Undo", () => undo(step.id)));
}

async function fillPanel() {
  const batches = stepsOf(projectInView()).map(batchOf);
  const samples = await ask("batches", { batch: batches.join("\n") });
  const lines = stepsOf(projectInView()).map((step) => line(step, samples[batchOf(step)]));
  fill($("history"), make("h2", {}, "Your changes in this project"), lines);
}

export function showHistory() {
  const count = stepsOf(projectInView()).length;
  $("changes").hidden = !count;
  $("changes").textContent = `Changes (${count})`;
  if (!$("history").matches(":popover-open")) return undefined;
  return count ? fillPanel() : $("history").hidePopover();
}

$("history").onbeforetoggle = () => fill($("history"));
$("history").ontoggle = showHistory;
