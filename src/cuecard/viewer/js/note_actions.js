// What can be done to one note, or to many.
import { here } from "./address.js";
import { plural } from "./dom.js";
import { change } from "./server.js";

const named = (ids) => ({ id: ids.join("\n") });

function setStanding(standing, key, label) {
  const news = ({ count }) => (count ? `${plural(count, "note")} set to “${standing}”.` : `That is “${standing}” already.`);
  return {
    key,
    label,
    run: (ids) => change("standing", { ...named(ids), standing }, news),
    // A note that the user has changed is their own, and no longer "from chats".
    takesOut: () => (here().standing ?? standing) !== standing || here().source === "learned",
  };
}

export const STANDING_ACTIONS = [
  setStanding("rule", "r", "Make rules"),
  setStanding("note", "n", "Make notes"),
  setStanding("unconfirmed", "c", "Unconfirm"),
];

export const FORGET = {
  key: "d",
  label: "Forget",
  run: (ids) => change("forget", named(ids), ({ count }) => `Forgot ${plural(count, "note")}.`),
  takesOut: () => here().view !== "forgotten",
};

export const RESTORE = {
  key: "b",
  label: "Bring back",
  run: (ids) => change("restore", named(ids), ({ count }) => `Brought back ${plural(count, "note")}.`),
  takesOut: () => here().view === "forgotten",
};
