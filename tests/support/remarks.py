"""Past chats, and a scripted model that hears remarks in them."""

import os
import re
import time
from datetime import datetime, timedelta, timezone

from support.fakes import diligent


def past_chat(world, *prompts, days_ago=9, host="claude", **options):
    """Leave the transcript of a chat that ended before Cuecard came."""
    chat = world.chat(host, **options)
    for number, prompt in enumerate(prompts):
        at = datetime.now(timezone.utc) - timedelta(days=days_ago, seconds=len(prompts) - number)
        chat.key = f"{chat.session}-{number}"
        chat.record(prompt, "Done.", at=at.isoformat(timespec="milliseconds")[:-6] + "Z")
    os.utime(chat.transcript, (time.time() - 3600,) * 2)
    return chat


def messages(request):
    return [(int(n), said) for n, said in re.findall(r"(?m)^M(\d+) (?:.*\n )?USER: (.*)", request)]


def remark(quote, text="", *, relation="new", of="", lasts="likely", risky=False, when=()):
    """`of` is the text of the ledger's line that it is about."""
    fields = {"is": relation, "text": text, "lasts": lasts, "risky": risky, "when": list(when)}
    return quote, of, fields


def answer(request, *remarks):
    """Report each of these remarks whose quote the request shows."""
    lines = re.findall(r"(?m)^L(\d+) (.*?)(?: \(\d+ chats\))?$", request)
    numbers = {text: int(n) for n, text in lines}
    found = []
    for quote, about, fields in remarks:
        said = [{"message": n, "quote": quote} for n, text in messages(request) if quote in text]
        if said:
            found.append({"said": said, "line": numbers.get(about, 0), **fields})
    return {"remarks": found}


def hears(model, *remarks):
    model.reply = lambda text: answer(text, *remarks) if "MESSAGES:" in text else diligent(text)


def ledger(world, **options):
    return {one["text"]: (one["state"], one["times"]) for one in world.json("ledger", **options)}
