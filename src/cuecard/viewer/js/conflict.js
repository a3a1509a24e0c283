// Both versions of a note that was changed elsewhere while it was being edited here.
import { button, facts, make } from "./dom.js";
import { BOXES } from "./note_words.js";

export const side = (title, ...content) => make("div", { className: "side" }, make("h3", {}, title), content);

function version(title, boxes, other) {
  const differing = Object.keys(BOXES).filter((name) => other && boxes[name] !== other[name]);
  const settings = differing.map((name) => facts(`${BOXES[name]}: ${boxes[name] || "none"}`));
  return side(title, make("blockquote", {}, boxes.text), settings);
}

export function conflictBox({ theirs, mine }, { saveMine, saveAsNew, discard }) {
  const news = theirs ? "it was changed elsewhere while you were editing" : "it was removed or rewritten elsewhere while you were editing";
  const choices = theirs
    ? [button("Save mine", saveMine, { className: "primary" }), button("Keep theirs", discard), theirs.text !== mine.text && button("Keep both", saveAsNew)]
    : [button("Save mine as a new note", saveAsNew, { className: "primary" }), button("Let it go", discard)];
  return make(
    "div",
    { className: "notice warn" },
    make("p", { role: "alert" }, `Not saved yet: ${news}. What you typed is kept below, and you can still change it.`),
    make("div", { className: "sides" }, theirs && version("Theirs", theirs, mine), version("Yours", mine, theirs)),
    make("div", { className: "actions" }, choices),
  );
}
