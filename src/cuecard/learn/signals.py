"""What the model of standing instructions sees in a sentence: its word pairs, and some grammar.

`training/` holds the sentences that its weights come from.
"""

from __future__ import annotations

import re

from cuecard.learn import own_words
from cuecard.search import terms

_CLAUSE = r"(?:^|[,;:(—–] ?| - |\b(?:and|but|so|also|btw) )(?:(?:please|pls|just|also) )*"
# A verb in its plain form, unlike those of "always fails" and "never seen".
_PLAIN = r"(?!(?:mind|the|got|get|had|saw|seen|been|heard)\b|\w+(?:[^e]ed|ing|[^su\W]s)\b)[a-z_]"
_PLACE = r"(?:repo|repository|project|code ?base|team|monorepo|company|shop)"

# Classes of wording, so that a rare form counts like a common one.
_CLASSES = {
    "later": (
        r"\bfrom (?:now|here|today|this point) (?:on|forward)|\b(?:going|moving) forward|henceforth"
        r"|\bfor good\b|\bever again\b|\bpermanent|\bfuture (?:work|ref|sess|chat|chang)"
        r"|\b(?:in|for) (?:the )?future[,:]|\bnext time[,:]|\bas a (?:general )?rule|\bhabit\b"
    ),
    "remember": (
        rf"{_CLAUSE}(?:remember(?: this| that)? ?[:,]|remember (?:that|we|our|i)\b)"
        r"|\b(?:rules?|conventions?|policy|instruction|note to self) ?:|\bstanding \w+"
        r"|\b(?:our|house|team|my|the) (?:convention|policy|rule|standard|style) (?:here )?is\b"
    ),
    "again": r"\bkeep (?:telling|saying|asking)|\b(?:told|said)\b.*\b(?:before|already|times)\b"
    r"|\bhave to (?:say|tell|repeat|remind)|\b(?:second|third|\w+th|last) time (?:you|i.ve)",
    "always": rf"{_CLAUSE}(?:always|never|(?:don't|do not) ever) {_PLAIN}",
    "we always": rf"\b(?:we|you (?:should|must|to)) (?:always|never) {_PLAIN}",
    "we do": (
        r"\bwe (?:don't |do not |only |all )?"
        r"(?:use|do|prefer|write|keep|follow|name|put|allow|avoid|require|commit|pin)\b"
        r"(?! (?:the|this|that|it|\w+ing)\b)"
    ),
    "stop": rf"{_CLAUSE}(?:(?:stop|quit) \w+ing\b|no more )",
    "taste": r"\bi (?:\w+ly |much )?(?:prefer|like|hate|dislike|can't stand) (?!the|this|that|how)",
    "whenever": r"\b(?:whenever|(?:every|each|any) ?time|when|if) you (?!are|get|can|need)\w+ ",
    "place": rf"\b(?:in|on|for|across|throughout) (?:this|our|the whole) {_PLACE}\b|\bhere[,.]",
    "all": (
        r"\b(?:all|any|every) (?:new|future|our|my)\b|\b(?:any|every)where\b|\bin general\b"
        r"|\bever\b|\b(?:every|each) (?:time|session|chat)\W*$"
        r"|\b(?:everything|anything) you\b|\bbefore (?:every|each|any)\b|\bunless i\b"
        r"|\b(?:goes for|applies to|holds for) (?:every|all|any)|\bwithout (?:asking|checking|my)"
    ),
    "generic": (
        r"^(?:all |every |each |new )?(?!the |this |that |it |these |users )(?:\w+ ){1,3}"
        r"(?:must|should|go|goes|gets?|belongs?|lives?|follows?|uses?|needs?) "
    ),
    "banned": r"\b(?:banned|forbidden|off.limits|no.go|no.no|hands off|not allowed)\b"
    r"|\b(?:never|not) (?:ok|okay|acceptable)\b|\bnot how we\b",
    "rather": r", (?:not|never) \S+|\b(?:instead of|rather than|over)\b",
    "definite": r"^(?:\w+ )?(?:the|this|that|it|these|those)\b",
    "now": (
        r"\b(?:for now|right now|today|tonight|tomorrow|yet|temporarily|this (?:time|once|one))\b"
        r"|\b(?:in|for|on|during) this (?:pr|pass|task|change|commit|session|chat|file|function)\b"
    ),
    "product": r"\b(?:users?|page|button|show|display|visible|returns?|click|screen|make sure)\b",
    "past": r"\b(?:was|were|did|didn't|had|used to|yesterday|last (?:week|time|night))\b",
    # The same few notions in other languages.
    "later, abroad": (
        r"a partir de ahora|ahora en adelante|agora em diante|ab (?:jetzt|sofort)|künftig|désormais"
        r"|dorénavant|d'ora in poi|впредь|отныне|(?:^|[，, ])(?:以后|今后)|从现在|今後|앞으로"
        r"|\brecuerda|\bmerk dir|\bretiens|запомни|记住|覚えておいて|기억해"
    ),
    "always, abroad": (
        r"\b(?:siempre|nunca|sempre|immer|nie|niemals|toujours|jamais|всегда|никогда)\b"
        r"|永远|一律|禁止|必ず|항상"
    ),
    "we, abroad": (
        r"\b\w+amos\b|\bwir (?:\w*nutzen|verwenden|schreiben)|\bon (?:n')?utilise"
        r"|\b(?:este|neste|diesem|ce) (?:proyecto|projeto|projekt|projet|repo)\b"
    ),
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _CLASSES.items()}

# A question, someone else's words or a thought experiment is never a rule.
_NEVER = re.compile(
    r"[?？]\W*$|^¿|吗|\b(?:whether|wonder(?:ing)?|not sure|what if|suppose|imagine|maybe|kidding)\b"
    r"|^(?:(?:so|and|but|ok|hey),? )?(?:why|what'?s?|how(?! many times)|where|which|who|is|are|does"
    r"|did|should|would|do (?:we|you|i)|can (?:we|i))\b"
    r"|(?<!\bi )\b(?:says?|said|claims?|suggests?|recommends?|thinks|told me|according to)\b"
    r".*\b(?:always|never|should|from now)"
)


def _shape(sentence: str) -> str:
    def mended(word: re.Match[str]) -> str:
        """Put swapped letters of the two most telling words back."""
        meant = (w for w in ("always", "never") if sorted(w) == sorted(word[0]))
        return word[0] if word[0] == "nerve" else next(meant, word[0])

    plain = re.sub(r"\bdont\b", "don't", own_words.masked(sentence).lower())
    return re.sub(r"\b[an][a-z]{4,5}\b", mended, plain)


def is_ruled_out(sentence: str) -> bool:
    shape = _shape(sentence)
    is_request = re.match(r"(?:can|could|would) you\b", shape) and _PATTERNS["later"].search(shape)
    return bool(_NEVER.search(shape.rstrip("?") if is_request else shape))


def features(sentence: str) -> set[str]:
    shape = _shape(sentence)
    words = [
        "^",
        *(w for part in shape.replace("'", "").split(",") for w in (*terms.words(part), "^")),
    ]
    found = {f"<{name}>" for name, pattern in _PATTERNS.items() if pattern.search(shape)}
    return found | set(words) | {f"{first} {second}" for first, second in zip(words, words[1:])}
