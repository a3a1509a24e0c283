"""Finding what the user says outright will last. Anything less sure is left to a model.

In real chats "always" and "never" mostly describe the product being built, or one task. So a rule
needs two things: words that name its time or its place, and an instruction about the work.
"""

from __future__ import annotations

import re

from cuecard.base.record import Record
from cuecard.base.redact import MARK
from cuecard.chats import own_words

_LONGEST_SENTENCE = 400
_MOST_RULES = 6  # A message with more is a pasted document.
_FEWEST_WORDS = 2  # Beside those that say that it lasts.

_FROM_NOW = (
    r"from (?:now|here|today|this point) (?:on(?:wards?)?|forward)(?: out)?|henceforth"
    r"|(?:in|for) (?:all|every) future (?:chats?|sessions?|work)|as a (?:general|standing) rule"
)
# These are as often said of the product's plans.
_LATER = (
    rf"{_FROM_NOW}|(?:going|moving) forward|(?:in|for) (?:the )?future(?: reference)?(?=[,:]"
    r"| please| always| never| don't)"
)
_EVERY_PROJECT = r"(?:all|every|any)(?: of)?(?: my| our)? (?:projects?|repos?|repositor\w+)"
_PLACE = (
    r"\b(?:in|on|for|across|throughout) (?:(?:this|our|the whole) (?:repo|repository|project"
    rf"|code ?base|monorepo|team|package|folder|directory)|{_EVERY_PROJECT})\b"
)
# What an agent does, as against what a product does.
_WORK = (
    r"(?:use|prefer|avoid|write|run|commit|push|merge|rebase|squash|branch|test|lint|format|name"
    r"|put|keep|follow|ask|answer|reply|respond|explain|document|review|install|deploy|pin|import"
    r"|edit|touch|modify|mock|indent|sign|tell|speak|talk|work)\b"
)
_WORK_THINGS = (
    r"\b(?:commits?|prs?|pull requests?|branch(?:es)?|tests?|comments?|docs|docstrings?|code"
    r"|answers?|replies|migrations?|dependenc\w+|imports?)\b"
)
_SOFTENERS = r"(?:(?:please|pls|just|let's|let us|make sure (?:to|you)|be sure to|remember to),? )*"
_ADDRESS = (
    r"(?:(?:we|you)(?:'ll|'re)? (?:(?:should|must|will|need to|have to|are to|all|only) )?"
    r"|i(?: want|'d like| need) you to |(?:can|could|would) you )?"
)
_ALWAYS = r"(?:always|never|(?:don't|do not) ever) "
_MANNER = r"(?:(?:always|never|only|don't|do not|not|ever) )*"
_LEAD = _SOFTENERS + _ADDRESS + _SOFTENERS

_STARTS_FROM_NOW = re.compile(rf"(?:please,? )?(?:{_FROM_NOW})\b[,:]? ?(?P<rest>.*)")
_STARTS_LATER = re.compile(rf"(?:please,? )?(?:{_LATER})\b[,:]? ?(?P<rest>.*)")
_HAS_LATER = re.compile(rf"(?P<rest>.*?),? (?:{_LATER})\b")
_INSTRUCTION = re.compile(
    rf"{_LEAD}(?:{_MANNER}{_WORK}|{_ALWAYS}\w|(?:don't|do not) \w|stop \w+ing\b|no more )"
    rf"|(?:all |every |each |any |new |no )*(?:\w+ )?{_WORK_THINGS}"
)
_HABIT = re.compile(rf"(?:{_PLACE},? )?{_LEAD}(?:{_ALWAYS}\w|(?<=we )(?:don't |do not )?{_WORK})")
# "We never use default exports" names a kind of thing; "we never use the result" names one.
_OUR_HABIT = re.compile(
    rf"we {_ALWAYS}{_WORK} (?!(?:the|this|that|these|those|it|them|its|their|any|a|an)\b|_)"
)
_CONTRAST = re.compile(r"\b(?:always|never|not|don't|only|instead of|rather than)\b")
_INTO_FILE = re.compile(
    rf"{_LEAD}(?:add|put|write|note|record|save|mention|document|update|extend)\b[^:]{{0,40}}?"
    r"(?:agents|claude|gemini)\.md\b[^:,]{0,40}?(?::|(?<!so) that(?! (?:is|was|we just)\b)) ?"
)
_REMEMBER = re.compile(r"(?:please )?remember(?: that|(?: this)? ?[:,]) ")
_ABROAD = re.compile(
    r"(?:a partir de (?:ahora|agora)|de (?:ahora en adelante|agora em diante)|ab (?:jetzt|sofort)"
    r"|désormais|dorénavant|à partir de maintenant|d'ora in poi|впредь|отныне)\b"
    r"|(?:以后|今后|以後|今後|从现在(?:开始|起)|앞으로).*(?:都|一律|不要|总是|请|必ず|常に|항상)"
)

_FOR_A_WHILE = re.compile(
    r"\b(?:for now|right now|tonight|temporarily|until|this (?:time|once)|(?<!from )today)\b"
    r"|\b(?:in|for|on|during|of) (?:this|the) (?:pr|pass|task|change|commit|session|chat"
    r"|conversation"
    r"|thread|run|branch|ticket|refactor|review)\b"
)
_OF_THE_PRODUCT = re.compile(
    r"\b(?:users?|customers?|pages?|buttons?|screens?|display\w*|redirect\w*|render\w*|visible)\b"
    r"|\b(?:show|return)s? (?!me\b)"
)
_NOT_MEANT = re.compile(
    r"^¿|吗|\b(?:whether|wonder(?:ing)?|not sure|what if|suppose|imagine|maybe|might|kidding"
    r"|i guess)\b"
    r"|(?<!\bi )\b(?:says?|said|claims?|suggests?|recommends?|thinks|told me|according to)\b"
)
_PURPOSE = re.compile(r"\b(?:so|because|since|to (?:ensure|avoid|prevent|make sure)|will|would)\b")
_POINTS_BACK = re.compile(
    r"\b(?:do (?:that|this|it|so)|that way|this way|like (?:that|this)|the same)\b"
)
_HAS_NO_OBJECT = re.compile(
    rf"{_LEAD}{_MANNER}\w+ (?:it|that|this|them|these|those)\b(?! (?:repo|proj|pack))"
)
_GOES_ON = re.compile(
    r"(?:except|unless|but (?:not|only|never|for|in|if)|only (?:if|when|in|for)|otherwise)\b"
    r"|.*\b(?:instead|exceptions?|exempt)\b|(?:use|prefer) |.*\b(?:is|are) (?:fine|ok|okay"
    r"|allowed)\b"
)


class Said(Record):
    text: str
    is_rule: bool = True


def _shape(sentence: str) -> str:
    plain = " ".join(own_words.masked(sentence).lower().split())
    return re.sub(r"\bdont\b", "don't", plain)


def is_question(sentence: str) -> bool:
    """A polite request is none."""
    shape = _shape(sentence)
    is_request = re.match(rf"(?:(?:{_LATER}),? )?(?:can|could|would) you\b", shape)
    return bool(re.search(r"[?？]\W*$", shape)) and not is_request


def _is_ruled_out(sentence: str) -> bool:
    shape = _shape(sentence)
    if len(sentence) > _LONGEST_SENTENCE or is_question(sentence):
        return True
    return any(kind.search(shape) for kind in (_NOT_MEANT, _FOR_A_WHILE))


def _is_lasting(sentence: str) -> bool:
    shape = _shape(sentence)
    if _is_ruled_out(sentence) or _OF_THE_PRODUCT.search(shape):
        return False
    if found := _STARTS_LATER.match(shape):
        if _INSTRUCTION.match(found["rest"]):
            return True
        # With no verb that we know, it must at least not be about one particular thing.
        is_definite = re.match(
            r"(?:the|this|that|it|they|there|i|when|if|an?|all|every)\b", found["rest"]
        )
        is_general = not is_definite and len(found["rest"].split()) >= _FEWEST_WORDS
        is_to_agent = re.match(r"(?:\w+ ){1,2}you\b", found["rest"])
        return bool(_STARTS_FROM_NOW.match(shape) and (is_general or is_to_agent))
    if found := _HAS_LATER.match(shape):
        is_instruction = _INSTRUCTION.match(found["rest"]) or _POINTS_BACK.search(found["rest"])
        return bool(is_instruction and not _PURPOSE.search(found["rest"]))
    if re.search(_PLACE, shape) and _HABIT.match(shape) and _CONTRAST.search(shape):
        return True
    return bool(_OUR_HABIT.match(shape) or _ABROAD.match(shape))


def _whole(sentences: list[str], at: int, text: str) -> str:
    """Return an instruction with what it points back to, its alternative and its exception."""
    parts = [text]
    shape = _shape(text)
    rest = found["rest"] if (found := _STARTS_LATER.match(shape)) else shape
    if _POINTS_BACK.search(rest) or _HAS_NO_OBJECT.match(rest):
        if not at or is_question(sentences[at - 1]):
            return ""  # What it means is in an earlier message, which only a model can follow.
        parts.insert(0, sentences[at - 1])
    for later in sentences[at + 1 : at + 3]:
        if _is_ruled_out(later) or _is_lasting(later) or not _GOES_ON.match(_shape(later)):
            break
        parts.append(later)
    return " ".join(parts)


def _in_sentence(sentences: list[str], at: int) -> Said | None:
    sentence = sentences[at]
    shape = sentence.lower().replace("’", "'")
    if (lead := _INTO_FILE.match(shape)) and not is_question(sentence):
        return Said(text=_whole(sentences, at, sentence[lead.end() :].strip('"“”')))
    if lead := _REMEMBER.match(shape):
        sentence = sentence[lead.end() :]
    if _is_lasting(sentence):
        return Said(text=_whole(sentences, at, sentence))
    if lead and not _is_ruled_out(sentence):
        return Said(text=sentence, is_rule=False)
    return None


def _opens_list(line: str) -> bool:
    shape = _shape(own_words.bare(own_words.sentences(line)[-1]))
    if not shape.endswith(":") or _is_ruled_out(shape):
        return False
    return bool(_STARTS_LATER.match(shape) or _INTO_FILE.fullmatch(shape))


def find(message: str) -> list[Said]:
    """Return the rules and notes that a message states, in its own words."""
    if message.startswith(("/", "!")):
        return []
    found = []
    sentences: list[str] = []
    lead = ""
    is_in_list = False
    for line in own_words.typed(message):
        if lead and (own_words.is_item(line) or not is_in_list):
            is_in_list = True
            if not _is_ruled_out(line):
                found.append(Said(text=_item(lead, own_words.bare(line))))
            continue
        own = [own_words.bare(sentence) for sentence in own_words.sentences(line)]
        lead = own.pop() if _opens_list(line) else ""
        is_in_list = False
        sentences += own
    found += filter(None, (_in_sentence(sentences, at) for at in range(len(sentences))))
    kept = [said for said in found if _says_something(said.text)]
    return kept if len(kept) <= _MOST_RULES else []


def _item(lead: str, item: str) -> str:
    """Keep a lead such as "From now on, never:", without which an item would say the opposite."""
    found = _STARTS_LATER.match(_shape(lead))
    return f"{lead} {item}" if found and found["rest"].strip(": ") else item


def _says_something(text: str) -> bool:
    is_long_enough = len(text.split()) >= _FEWEST_WORDS or not text.isascii()
    return is_long_enough and MARK not in text and not text.endswith(":")


def is_for_every_project(text: str) -> bool:
    return bool(re.search(rf"(?i)\b{_EVERY_PROJECT}\b|\bglobally\b[,.:]", text))


def is_about_one_folder(text: str) -> bool:
    return bool(
        re.search(r"(?i)\bthis (?:package|folder|directory|module|app|service|crate)\b", text)
    )
