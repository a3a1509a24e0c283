// The pieces that pages are laid out with.
import { linkTo } from "./address.js";
import { make } from "./dom.js";

// The view that opens an id, by the id's first letter.
const HOMES = { n: "notes", p: "pitfalls", t: "chats" };

export const quiet = (...content) => make("small", {}, content);
export const link = (view, more, ...content) => make("a", { href: linkTo(view, more) }, content);
export const listTitle = (text) => make("h2", { className: "title" }, text);
export const actions = (...controls) => make("div", { className: "actions" }, controls);
export const card = (title, ...content) => make("div", { className: "card" }, make("h2", {}, title), content);
export const columns = (left, right) => make("div", { className: "columns" }, make("div", {}, left), make("div", {}, right));

// `tone` is "good", "warn", "bad" or "plain".
export const tag = (text, tone) => make("span", { className: `badge ${tone}` }, text);
export const notice = (tone, ...content) => make("p", { className: `notice ${tone}` }, content);

export function sheet(title, subtitle, ...content) {
  const heading = make("hgroup", {}, make("h2", {}, title), quiet(subtitle));
  return make("div", { className: "sheet" }, heading, content);
}

// Make the content a link to what has this id, if some view shows it.
export function opening(id, content) {
  if (!id) return content;
  if (id.startsWith("team-")) return link("team", {}, content);
  return link(HOMES[id[0]], { open: id }, content);
}

// One entry of a card: its text, the facts beneath it, and a control beside it.
export function item({ text, about, control, isMuted }) {
  const body = make("div", {}, make("p", {}, text), about);
  return make("div", { className: isMuted ? "item muted" : "item" }, body, control);
}

export function day(stamp) {
  return new Date(stamp).toLocaleDateString(undefined, { dateStyle: "medium" });
}
