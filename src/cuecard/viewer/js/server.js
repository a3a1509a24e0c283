// Asking the server, and having it make changes, one at a time and in the order given.
import { go, here } from "./address.js";
import * as history from "./history.js";
import { hush, tell, warn } from "./toast.js";

const token = new URLSearchParams(location.search).get("token");
const STOPPED = "the viewer has stopped. Run `cuecard view` again, and open its new address";
let lastInLine = Promise.resolve();
let waiting = 0;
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

// Read until no change has come in between. Gives nothing once `isWanted` says no.
export async function whenSettled(read, isWanted) {
  for (;;) {
    const line = lastInLine;
    await line;
    if (!isWanted()) return undefined;
    const answer = await read();
    if (line === lastInLine) return isWanted() ? answer : undefined;
  }
}

function inTurn(job) {
  if (!waiting) hush();
  tell("Saving…"); // Among thousands of notes it takes a second or two.
  waiting += 1;
  const done = lastInLine.then(job);
  lastInLine = done.catch(() => tell("")).then(() => (waiting -= 1));
  return done;
}

// `message` is a text, or a function of the answer. `opposite` undoes what the notes' journal alone cannot.
// A change that `isFinal` is a step too, lest `u` undo the one before and seem to have undone this.
export async function change(name, body, message, { opposite, isFinal, then } = {}) {
  const project = history.projectInView();
  const answer = await inTurn(async () => {
    const answer = await ask(name, { project }, body);
    const said = typeof message === "function" ? message(answer) : message;
    const { batch } = answer;
    const reverse = opposite ? [opposite[0], { ...opposite[1], batch }] : batch && ["undo", { batch }];
    const step = (reverse || isFinal) && history.add(project, said, reverse);
    const canUndo = reverse && project === history.projectInView();
    tell(said, canUndo && (() => undo(step.id)));
    return answer;
  });
  then?.(answer);
  await refresh();
}

// Without an id it takes the latest step, which may still be in line when this is called.
export async function undo(id) {
  const project = history.projectInView();
  const { replaced = {} } = await inTurn(() => takeBack(project, history.find(project, id)));
  const { open } = here();
  if (Object.hasOwn(replaced, open)) go({ open: replaced[open] }, { replace: true });
  await refresh();
}

async function takeBack(project, step) {
  if (!step) {
    tell("There is nothing to undo in this project.");
    return {};
  }
  try {
    if (!step.reverse) throw new Error(`“${step.said.slice(0, -1)}” is final`);
    const [name, body] = step.reverse;
    const answer = await ask(name, { project }, body);
    history.remove(project, step.id);
    tell(`Undone: ${step.said}`);
    return answer;
  } catch (error) {
    history.markRefused(project, step.id);
    warn(`Not undone: ${error.message}.`);
    return {};
  }
}
