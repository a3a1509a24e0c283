// A form for one line of text. If it is refused, it says why, and keeps what was typed.
import { make } from "./dom.js";
import { actions } from "./layout.js";

export function wordingForm({ label, text, submit, save, others, className = "" }) {
  const field = make("textarea", { ariaLabel: label, value: text, rows: 3, className });
  const problem = make("p", { className: "danger", role: "alert" });
  const confirm = make("button", { className: "primary" }, submit);
  const form = make("form", { className: "wording" }, field, actions(confirm, others), problem);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      await save(field.value);
    } catch (error) {
      problem.textContent = `Not saved: ${error.message}`;
    }
    form.ariaBusy = "false";
  };
  return form;
}
