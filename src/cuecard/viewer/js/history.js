// The changes that were made in this tab. Each project has its own, newest first.
import { $ } from "./dom.js";
import { store, stored } from "./stored.js";

const MOST_STEPS = 200;
const keyOf = (project) => `history ${project}`;

export const projectInView = () => $("project").value;
export const stepsOf = (project) => stored(keyOf(project)) ?? [];

export function add(project, said, reverse) {
  const step = { id: crypto.randomUUID(), at: new Date().toISOString(), said, reverse };
  store(keyOf(project), [step, ...stepsOf(project)].slice(0, MOST_STEPS));
  return step;
}

// One that was refused must not bar the way to those before it. It can still be tried by its id.
export const find = (project, id) => stepsOf(project).find((step) => (id ? step.id === id : !step.isRefused));

export function remove(project, id) {
  store(keyOf(project), stepsOf(project).filter((step) => step.id !== id));
}

export function markRefused(project, id) {
  store(keyOf(project), stepsOf(project).map((step) => (step.id === id ? { ...step, isRefused: true } : step)));
}
