// Every view, under the name that the address and its tab give it.
import { chats } from "./chats.js";
import { forgotten, notes } from "./notes.js";
import { overview } from "./overview.js";
import { given } from "./prompts.js";

export const VIEWS = { overview, notes, chats, given, forgotten };
