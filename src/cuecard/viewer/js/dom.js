// Building elements. Stored text only ever becomes a text node, never markup.
export const $ = (id) => document.getElementById(id);
const present = (parts) => parts.flat(Infinity).filter(Boolean);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...present(children));
export const facts = (...parts) => make("small", {}, present(parts).join(" · "));
export const plural = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
export const part = (title, ...content) => present(content).length > 0 && [make("h2", {}, title), content];
export const button = (label, onclick, properties) => make("button", { type: "button", onclick, ...properties }, label);

export function select(label, value, choices, onchange) {
  const options = Object.entries(choices).map(([key, text]) => make("option", { value: key }, text));
  return Object.assign(make("select", { ariaLabel: label, onchange }, options), { value });
}

export function when(stamp) {
  // A bare date has no zone to convert from.
  if (!stamp?.includes("T")) return stamp;
  return new Date(stamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function highlighted(text, query = "") {
  const words = present(query.split(/\s+/)).map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  if (!words.length) return [text];
  const pieces = text.split(new RegExp(`(${words.join("|")})`, "i"));
  return pieces.map((piece, at) => (at % 2 ? make("mark", {}, piece) : piece));
}

export function inline(text, query) {
  const pieces = text.split(/`([^`\n]+)`/);
  return pieces.map((piece, at) => (at % 2 ? make("code", {}, highlighted(piece, query)) : highlighted(piece, query)));
}

export function prose(text, query) {
  const pieces = text.split(/^[ \t]*```[^`\n]*$/m).map((piece) => piece.replace(/^\n+|\n+$/g, ""));
  return pieces.map((piece, at) => piece && (at % 2 ? make("pre", {}, highlighted(piece, query)) : make("p", {}, inline(piece, query))));
}
