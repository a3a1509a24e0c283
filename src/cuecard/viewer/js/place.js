// Where the user was in a pane, "list" or "details", for when Back or a reload returns there.
import { visit } from "./address.js";
import { store, stored } from "./stored.js";

const keyOf = (pane) => `place ${visit()[pane]}`;

export const placeIn = (pane) => stored(keyOf(pane)) ?? {};
export const markPlace = (pane, facts) => store(keyOf(pane), { ...placeIn(pane), ...facts });

// While a pane is busy it is emptied and filled, and its scrolling is not the user's.
export function followScroll(pane, element) {
  element.addEventListener("scroll", () => {
    if (element.ariaBusy !== "true" && !element.hidden) markPlace(pane, { scroll: element.scrollTop });
  });
}
