// The line that says what a change did.
import { $, button, fill, make } from "./dom.js";

// It stays beside the news of the changes that were queued behind it.
let warning = "";

export function hush() {
  warning = "";
  fill($("toast"));
}

export function tell(message, undo) {
  if (!message && !warning) return hush();
  const words = make("span", {}, warning && make("span", { className: "danger" }, warning, " "), message);
  fill($("toast"), words, undo && button("Undo", undo, { id: "undo" }), button("×", hush, { ariaLabel: "Dismiss" }));
}

export function warn(message) {
  warning = message;
  tell("");
}
