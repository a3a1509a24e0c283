"""What real prompts are given, against what the labels say that they needed; and plain bm25."""

import re
from collections import Counter
from functools import partial

from bench import quality, stores
from bench.real import stage
from cuecard.chats import chat_files

ID = re.compile(r"\b[nt][0-9a-f]{10,11}\b")
HINT = re.compile(r"(?s)<cuecard-hint>.*?</cuecard-hint>")
WHOLE_STATE = 320  # A line on a chat that is this long says where it stands, and is no mere title.


def items_in(context, sources):
    """Return the note or chat behind each line with an id. Text with no id is one idle item."""
    context = HINT.sub("", context).strip()
    names = dict.fromkeys(found[0] for line in context.splitlines() if (found := ID.search(line)))
    return [sources.get(name) for name in names] or [None] * bool(context)


def handed_off(opening, sources):
    whole = [line for line in opening.splitlines() if len(line) >= WHOLE_STATE and "[t" in line]
    return set(items_in("\n".join(whole), sources))


def mark(wanted, given, had, *, with_notes, opened_with=()):
    """Count one prompt. `given` and `had` hold the labels' notes, and chats by their number."""
    needed = {*wanted.get("notes", []), *wanted.get("chats", []), *wanted.get("continues", [])}
    fair = needed.union(wanted.get("fair_notes", []), wanted.get("fair_chats", []))
    counts = Counter(prompts=1, items=len(given), useful=sum(item in fair for item in given))
    if wanted.get("needs") and (with_notes or wanted["chats"]):
        counts.update(needs=1, hits=not needed.isdisjoint(had))
    if "continues" in wanted:
        is_continued = not {*given, *opened_with}.isdisjoint(wanted["continues"])
        counts.update(carries_on=1, continued=is_continued)
    if not fair:
        counts.update(quiet=1, silent=not given)
    return counts


def scored_chats(project):
    plan = project["recall"]
    for number, session in enumerate(project["sessions"][: plan["last_chat"] + 1]):
        yield number, session["turns"][: plan["turns_per_chat"]]


def play(project, *, with_notes, cues=True, watch=None):
    counts, sources = Counter(), {}
    if "recall" not in project:
        return counts
    with stage.machine() as world:
        for number, turns in scored_chats(project):
            if with_notes and number == project["recall"]["first_chat"]:
                sources |= stores.add_notes(world, project["recall"]["notes"], cues=cues)
            is_scored = number >= project["recall"]["first_chat"]
            chat = world.chat()
            opening = chat.start()
            opened_with = handed_off(opening, sources)
            had = set(opened_with)
            counts.update(chats=is_scored, opening=is_scored * len(opening.encode()))
            for turn in turns:
                context = chat.prompt(turn["user"] or "Go ahead.")
                given = items_in(context, sources)
                had.update(given)
                if is_scored and turn["user"] and "wanted" in turn:
                    counts += mark(
                        turn["wanted"], given, had, with_notes=with_notes, opened_with=opened_with
                    )
                    counts.update(bytes=len(context.encode()))
                    if watch and given:
                        watch(turn, given, context)
                stage.finish(chat, project, turn, is_last=turn is turns[-1])
            for stored in chat_files.find(chat.session):
                sources |= {turn.id: number for turn in stored.turns()}
    return counts


def ranked_by_bm25(project):
    """Return each scored chat's prompts, with their best note and best earlier chat."""
    if "recall" not in project:
        return []
    notes = [(n["id"], " ".join([n["text"], *n["cues"]])) for n in project["recall"]["notes"]]
    chats, past = [], []
    for number, turns in scored_chats(project):
        asked = [turn for turn in turns if turn["user"] and "wanted" in turn]
        prompts = [turn["user"][:2000] for turn in asked]
        best = zip(quality.bm25(notes, prompts), quality.bm25(past, prompts))
        chats.append([(t["wanted"], n[:1], p[:1]) for t, (n, p) in zip(asked, best)])
        past += [(number, f"{turn['user']} {turn['reply']}") for turn in turns]
    return chats


def baseline(folder, least_silence):
    """Return bm25's counts at the two bars that give it the most hits with that much silence."""
    chats = [chat for found in stage.each(ranked_by_bm25, folder).values() for chat in found]
    tried = []
    for note_bar in range(4, 40, 2):
        for turn_bar in range(4, 80, 4):
            counts = Counter()
            for chat in chats:
                had = set()
                for wanted, notes, turns in chat:
                    passed = [name for name, score in notes if score > note_bar]
                    passed += [name for name, score in turns if score > turn_bar]
                    given = [name for name in passed if name not in had]
                    had.update(given)
                    counts += mark(wanted, given, had, with_notes=True)
            tried.append(counts)
    quiet_enough = [c for c in tried if c["silent"] >= least_silence * c["quiet"]]
    return max(
        quiet_enough, key=lambda counts: (counts["hits"], counts["useful"] / counts["items"])
    )


def row(name, counts):
    shares = [
        ("useful", "items"),
        ("silent", "quiet"),
        ("hits", "needs"),
        ("continued", "carries_on"),
    ]
    line = f"  {name:22}" + "".join(f"{stage.share(counts, *pair):16}" for pair in shares)
    if counts["chats"]:
        line += (
            f"{counts['bytes'] / counts['prompts']:<7.0f}{counts['opening'] / counts['chats']:.0f}"
        )
    print(line, flush=True)


def main(folder):
    print(f"\n{'Recall on real chats':24}precision       silence         hit             ", end="")
    print("continued       bytes  opening")
    ours = stage.total(partial(play, with_notes=True), folder)
    row("with notes", ours)
    row("bm25, as silent", baseline(folder, ours["silent"] / ours["quiet"]))
    row("notes without cues", stage.total(partial(play, with_notes=True, cues=False), folder))
    row("chats only", stage.total(partial(play, with_notes=False), folder))
