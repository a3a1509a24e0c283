"""The grammar of a standing instruction: signs that a sentence is meant to last, and against.

A sentence counts when its signs add up to `BAR`. Most need a second one to get there.
"""

from __future__ import annotations

BAR = 2

# Where a clause can begin, past any politeness.
_CLAUSE = (
    r"(?:^|[,;:(—–] ?| - |\b(?:and|but|so|also|btw|by the way|fyi|ok|oh) )"
    r"(?:(?:please|pls|plz|just|also|and|you (?:should|must|need to|have to)|make sure (?:to|you)) )*"
)
_VERB = (
    r"(?:use|run|write|add|put|keep|make|ask|check|call|prefer|avoid|name|include|update|commit|push|"
    r"tell|show|give|answer|reply|respond|create|follow|stick|go|format|wrap|leave|start|import|"
    r"return|log|squash|rebase|bump|mention|explain|open|treat|default|pin|sort|mark|prefix|skip)"
)
_ORDER = rf"{_CLAUSE}(?:{_VERB}|don'?t|do not|no)\b"
# A verb in its plain form: not "never mind", "always fails" or "never got".
_PLAIN = (
    r"(?!mind\b|the\b|an?\b|been\b|(?:got|had|saw|seen|heard|thought|did|was|were|knew|made|wrote|went|"
    r"found|ran|sent|took|gave|came|said|get|see|hit|end|seem|have this|know|forget about|good|nice|fun|"
    r"again|on|in|at|when|so|too)\b|\w+(?<!e)ed\b|\w+ing\b|\w+[^su\W]s\b)[a-z_]"
)
_PLACE = r"(?:repo|repository|project|code ?base|team|monorepo|org|company|shop)"
_WORK = r"(?:new|future)"

FOR: tuple[tuple[int, str], ...] = (
    # It says that it is for later.
    (
        2,
        r"\bfrom (?:now|here|today|this point) on|\b(?:going|moving) forward|\bhenceforth|\bfor good\b"
        r"|\b(?:in|for) (?:the |all )?future(?:[,:.]|$| (?:work|ref|sess|chat|chang|please|always|never|don|use))"
        rf"|\bas a (?:general )?rule\b|\b(?:for )?next time(?:[,:]| you| {_VERB}\b| please| don)|\bever again\b"
        r"|\ba partir de ahora|\bde ahora en adelante|\bde agora em diante|\bab (?:jetzt|sofort)"
        r"|\b(?:zu)?künftig|\bin zukunft|\bdésormais|\bdorénavant|\bà partir de maintenant|\bd'ora in poi"
        r"|(?:^|[，,：: ])(?:以后|今后)|从现在|今後|これから[はも]|앞으로|\bвпредь|\bотныне",
    ),
    # It asks to be remembered, or names itself a rule.
    (
        2,
        rf"{_CLAUSE}(?:remember(?: this| that)?(?: for \w+)? ?[:,]|remember (?:that|we|our)\b"
        r"|(?:note to self|for the record|rule of thumb|(?:house|ground|team|standing|new|general|golden|one) rules?"
        r"|rules?|conventions?|policy) ?:)"
        r"|\b(?:our|the team'?s?|house|my) (?:\w+ )?(?:convention|policy|rule|standard|style|preference) (?:here )?is\b"
        rf"|\b(?:convention|policy|rule) (?:here|in this {_PLACE}) is\b"
        r"|\brecuerda(?: que|:)|\bmerk dir|\bretiens|记住|請記住|覚えておいて|기억해|\bзапомни",
    ),
    # It has been said before.
    (
        2,
        r"\bi keep (?:telling|saying|asking|reminding)|\b(?:told|asked) you (?:this )?(?:before|already|twice|\w+ times)"
        r"|\bfor the (?:last|\w+th|third) time[,:]|\bhow many times\b.*\b(?:tell|say)|\bte lo he dicho",
    ),
    # An order with "always" or "never".
    (2, rf"{_CLAUSE}(?:always|never(?: ever)?|(?:don'?t|do not) ever|under no circumstances) {_PLAIN}"),
    (2, rf"\b(?:i (?:want|need|expect|'d like) you to|you(?:'re| are)? (?:to|should|must)) (?:always|never) {_PLAIN}"),
    (
        2,
        r"(?:^|[,;:] ?|\b(?:por favor|bitte) )(?:siempre|nunca|jamás|sempre|niemals|nie|immer|всегда|никогда не) (?!me |se |he |que |noch |wenn |wieder )"
        r"|\b(?:siempre|nunca|sempre) \w+mos\b|\bwir \w+en (?:\w+ )?(?:immer|nie|niemals|keine?)\b"
        r"|^n(?:e |')\w+ jamais|^\w+(?:ez|e) toujours\b|永远不要|一律|禁止(?:使用|直接)|必ず.*(?:して|こと)|항상.*(?:세요|줘|해)",
    ),
    # What "we" do, as a habit.
    (2, rf"\bwe (?:always|never) {_PLAIN}|\bwe (?:don'?t|do not) (?:ever|do|use|allow|commit|push|write|mock|put)\b"),
    (1, r"\bwe(?:'re| are|'ve| have)? (?:only |all |now |just )?(?:use|using|prefer|write|keep|follow|name|put|"
        r"deploy|run|store|squash|pin|agreed|decided|standardi[sz]ed?|(?:switched|moved|migrated) to|avoid|require)\b"),
    # A taste, or a habit to break.
    (2, rf"{_CLAUSE}(?:(?:stop|quit) (?!\w*(?:thing|runn|listen|process|watch|poll|work))\w+ing\b|no more (?!changes|questions|errors))"
        r"|\bdeja de \w+[aei]r\b|\bhör auf,? |\barrête de "),
    (2, r"\bi (?:(?:generally|usually|always|really|much|strongly) )?prefer (?!the (?:first|second|last|other|old|new)|this|that|it\b|option)"
        r"|\bi (?:always|never) want\b|\bi (?:hate|don'?t like|dislike|like) (?:it )?when you\b"),
    (1, r"\bi(?:'d| would) (?:rather|prefer)|\bi (?:like|want) (?:my|all|you to)\b|\bi (?:hate|can'?t stand|don'?t want)\b"),
    # A condition on the agent's own work.
    (2, rf"\b(?:whenever|(?:every|each|any) ?time) you\b.*(?:{_ORDER}| (?:always|also|please|make sure|{_VERB}) )"),
    (1, r"\b(?:when|before|after) (?:you \w+|\w+ing\b)|\bbefore (?:every|each|any)\b|\bunless i\b|\bwithout (?:asking|my)\b"),
    # How far it reaches.
    (1, rf"\b(?:in|on|for|across|throughout) (?:this|our|the whole) {_PLACE}\b|^(?:this|our) {_PLACE} (?:uses|is|has|follows)"
        r"|\b(?:a?round )?here\b(?!'s| is| are)|\ben este (?:proyecto|repo)|\bin diesem (?:projekt|repo)|\bdans ce projet|这个项目|本项目|このプロジェクト"),
    (1, rf"\b(?:all|any|every) {_WORK}\b|\bnew \w+s (?:go|get|must|should|are|need|use)|\beverything you\b|\banywhere\b"
        r"|\bin general\b|\bgenerally\b|\bby default\b|\bas a habit\b|\bno exceptions\b|\bever\b[.!]*$|\bat all times\b"
        r"|^(?:all|every) (?:\w+ ){1,3}(?:must|should|needs?|has to|have to|go|goes|gets?)\b|\bkeep in mind\b|\bfyi\b|\bheads up\b"
        r"|\b(?:any|all|every)(?: of)?(?: my| our)? (?:projects?|repos?)\b"),
    (2, r"\b(?:that|this|same) (?:goes for|applies to|holds for) (?:every|all|any)"),
    # What is allowed.
    (2, r"\b(?:is|are) (?:strictly )?(?:banned|forbidden|off.limits|a no.go|verboten)\b|\bhands off\b"),
    (1, r"\bmust\b|\bnot allowed\b|\bmandatory\b|\bshould (?:always|never)\b|\bonly for\b|\bby hand\b|不要|必须|しないで"),
    (1, r", (?:not|never) \S+|\b(?:instead of|rather than)\b"),
)  # fmt: skip

# Worth one more, but only beside a sign of reach or habit: most one-off tasks are orders too.
ORDER = _ORDER

AGAINST: tuple[tuple[int, str], ...] = (
    # A question.
    (
        9,
        r"[?？]\W*$|^¿|吗|^(?:(?:so|and|but|ok|hey),? )?(?:why|what'?s?|how(?! many times)|where|which|who|is|are|does|did|"
        r"should|would|do (?:we|you|i)|can (?:we|i))\b|\b(?:whether|wonder(?:ing)?|not sure|figure out why)\b",
    ),
    # For the moment only.
    (
        2,
        r"\bfor now\b|\b(?:right now|today|tonight|yet|temporarily|this time|this once|for a (?:sec|moment|minute|bit))\b"
        r"|\b(?:in|for|on|during) this (?:pr|pass|one|task|change|commit|session|chat|file|function|test|case|run|branch|fix|demo|script)\b"
        r"|\buntil\b(?! i(?:'ve| have)? (?:say|read|ask|approve))|\bpor ahora|\berst ?mal\b|暂时|这次",
    ),
    # Someone else's words, the past, or a thought experiment.
    (
        9,
        r"\b(?:says?|said|claims?|suggests?|recommends?|thinks?|told me|according to|i read|i heard)\b(?<!i said)(?<!i say)(?<!i think)(?<!code says)"
        r".*\b(?:always|never|should|from now)|\bused to\b|\b(?:old|last|previous) (?:job|team|company)\b"
        r"|\b(?:what if|suppose|imagine|hypothetically|maybe we|just kidding)\b",
    ),
    # How the product should behave, which is a task.
    (
        2,
        r"\b(?:should|must|will|to) (?:always |never )?(?:show|display|redirect|appear|be (?:visible|shown|hidden|able))"
        r"|\b(?:always|never) (?:show|display|redirect|render) (?!me\b)|\b(?:make|ensure|assert|verify|test|check)\b.* (?:that|so) .*\b(?:always|never)\b",
    ),
)  # fmt: skip
