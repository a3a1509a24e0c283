// What each prompt was given.
import { here, linkTo } from "./address.js";
import { button, facts, inline, make, part, prose, when } from "./dom.js";
import { ask, change } from "./server.js";

const LINKS = { n: ["notes", "Open the note"], t: ["chats", "Open the turn"] };

function muteButton({ ids: [id], is_muted: isMuted }) {
  const [mute, unmute] = [{ id }, { id, off: "1" }];
  if (isMuted) return button("Recall it again", () => change("mute", unmute, "It can be recalled again.", { opposite: ["mute", mute] }));
  return button("Not useful here", () => change("mute", mute, "It will not be recalled in this project.", { opposite: ["mute", unmute] }));
}

export function givenItem(item, { canMute = true } = {}) {
  const links = item.ids.filter((id) => id[0] in LINKS).map((id) => {
    const [view, label] = LINKS[id[0]];
    return make("a", { href: linkTo(view, { open: id }) }, label);
  });
  const actions = make("span", { className: "actions" }, links, canMute && item.can_mute && muteButton(item));
  return make("div", { className: item.is_muted ? "item muted" : "item" }, make("p", {}, inline(item.text, here().q)), actions);
}

export const exactText = (text) => make("details", {}, make("summary", {}, "The exact text"), make("pre", {}, text));

async function details(id) {
  const [given] = (await ask("given", { id })).items;
  if (!given) throw new Error("that prompt is no longer in the log");
  const items = given.text ? [given.items.map((item) => givenItem(item)), exactText(given.text)] : make("p", {}, "Nothing.");
  return [
    part("Prompt", make("blockquote", {}, prose(given.prompt || "(chat start)", here().q))),
    part(`Given: about ${given.tokens} tokens`, items),
  ];
}

export const given = {
  details,
  empty: "No prompts yet.",
  row: (entry, query) => [
    inline(entry.prompt || "(chat start)", query),
    facts(entry.host, when(entry.at), entry.tokens ? `about ${entry.tokens} tokens` : "nothing given"),
  ],
};
