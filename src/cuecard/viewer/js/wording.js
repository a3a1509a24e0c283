// A form for one line of text. What was typed is kept until it is saved or discarded.
import { button, make } from "./dom.js";
import { actions } from "./layout.js";
import { refresh } from "./server.js";
import { store, stored, unstore } from "./stored.js";

export function wordingForm({ id, label, text, submit, save, others, className = "" }) {
  const key = `wording ${id}`;
  const field = make("textarea", { name: "wording", ariaLabel: label, value: stored(key) ?? text, className });
  const problem = make("p", { className: "danger", role: "alert" });
  const submitButton = make("button", { className: "primary" }, submit);
  const discardButton = button("Discard my changes", discard, { hidden: stored(key) === null });
  const form = make("form", { className: "wording" }, field, actions(submitButton, discardButton, others), problem);

  function keepDraft() {
    store(key, field.value);
    discardButton.hidden = false;
  }

  function discard() {
    unstore(key);
    return refresh();
  }

  async function send() {
    form.ariaBusy = "true";
    unstore(key); // Saving draws the form again, which must then show what was saved.
    try {
      await save(field.value);
    } catch (error) {
      keepDraft();
      problem.textContent = `Not saved: ${error.message}`;
    }
    form.ariaBusy = "false";
  }

  field.oninput = keepDraft;
  form.onsubmit = (event) => {
    event.preventDefault();
    if (form.ariaBusy !== "true") send();
  };
  return form;
}
