// Every view, under the name that the address and its tab give it.
import { chats } from "./chats.js";
import { ledger } from "./ledger.js";
import { muted } from "./muted.js";
import { forgotten, notes } from "./notes.js";
import { overview } from "./overview.js";
import { pitfalls } from "./pitfalls.js";
import { given } from "./prompts.js";
import { review } from "./review.js";
import { team } from "./team.js";

export const VIEWS = { overview, review, ledger, notes, pitfalls, team, chats, given, muted, forgotten };
