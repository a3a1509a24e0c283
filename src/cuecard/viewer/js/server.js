// Asking the server, and telling the user what a change did.
import { here } from "./address.js";
import { $, button, fill } from "./dom.js";

const token = new URLSearchParams(location.search).get("token");
const STOPPED = "the viewer has stopped. Run `cuecard view` again, and open its new address";
export let refresh;

export const afterChange = (listener) => (refresh = listener);

export async function ask(name, query = {}, body) {
  const fields = new URLSearchParams({ project: here().project ?? "", ...query, token });
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`/api/${name}?${fields}`, options).catch(() => Promise.reject(new Error(STOPPED)));
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export function tell(message, undo) {
  const close = button("×", () => fill($("toast")), { ariaLabel: "Dismiss" });
  fill($("toast"), message, undo && button("Undo", undo, { id: "undo" }), close);
}

// `opposite` undoes a change that is not in the notes' journal.
export async function change(name, body, message, { opposite, then } = {}) {
  fill($("toast"), "Saving…"); // Among thousands of notes it takes a second or two.
  const answer = await ask(name, {}, body).finally(() => fill($("toast")));
  const reverse = opposite ?? (answer.batch && ["undo", { batch: answer.batch }]);
  tell(message, reverse && (() => change(...reverse, "Undone.")));
  then?.(answer);
  await refresh();
}
