"""Remove secrets' values and keep the words around them.

Each pattern has trigger strings and is compiled only once one is seen, so ordinary text
costs a hook no `re` import. Patterns are anchored or bounded, to run in linear time.
"""

from __future__ import annotations

from cuecard.base import secret_commands
from cuecard.base.limits import MESSAGE_CHARS
from cuecard.base.needles import Needles
from cuecard.base.secret_names import SECRET_NAMES, VALUE
from cuecard.base.text import clip, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.secret_values import Check

# Raise it whenever more is removed: what is stored is then redacted again.
VERSION = 2
MARK = "[REDACTED_SECRET]"

# The start of a well-known key, and what follows it.
_KEY = r"[A-Za-z0-9_-]"
_ALNUM = r"[A-Za-z0-9]"
_KEY_FORMATS = {
    "sk- xai- gsk_ pplx- r8_ hf_ nvapi-": _KEY + "{20,}",
    "sk_live_ sk_test_ rk_live_ rk_test_ whsec_ sq0atp- sq0csp-": _KEY + "{12,}",
    "sm_": _KEY + "{17,}",
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glptt- gldt- glrt- glsa_ glc_": _KEY + "{18,}",
    "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-": _KEY + "{10,}",
    "AKIA ASIA": "[A-Z0-9]{16}",
    "AIza GOCSPX- ya29. 1//0": r"[A-Za-z0-9_.-]{20,}",
    "npm_ dop_v1_ doo_v1_ shpat_ shpss_ shpca_ lin_api_ ntn_ secret_ sbp_": _ALNUM + "{30,}",
    "pypi- dckr_pat_ figd_ hvs. hvb. dp.pt. dp.st. tskey- PMAK- NRAK- pscale_": _KEY + "{24,}",
    "sntrys_ sntryu_ ATATT sb_secret_ rubygems_ AGE-SECRET-KEY-": r"[A-Za-z0-9_=+/-]{24,}",
    "SG.": _KEY + r"{16,100}\." + _KEY + "{16,}",
    "key- dapi": "[0-9a-f]{32,}",
    "eyJ": _KEY + r"{6,}\." + _KEY + r"{6,}\." + _KEY + "*",
}
_KEY_STARTS = {start: rest for starts, rest in _KEY_FORMATS.items() for start in starts.split()}
_NAME = "(?:" + "|".join(SECRET_NAMES) + r")(?:s|_?key|_base|_value)?"
_NAME_CHARS = "abcdefghijklmnopqrstuvwxyz0123456789_-"
_SPOKEN_NAMES = tuple(name for name in SECRET_NAMES if name != "pass")  # That is a verb.
_PASSWORD_NAMES = tuple(name for name in _SPOKEN_NAMES if "pass" in name)
_CELL_NAMES = (*SECRET_NAMES, "pw", " key", "passcode")
# As in DB_PASSWORD_PROD. `secret_values.py` knows the endings that name something else.
_ENDING = r"(?P<ending>(?:[_-][a-z0-9]{1,12}){0,2}|\d{1,2})"
_GAP = r"[ \t\xa0]{0,20}"
_BASE64_LINES = (
    r"(?:(?:\s|\\[nr]|[>\"',+]){1,40}(?:[A-Za-z0-9+/=]{16,}|[\w-]{1,20}: [\w,-]{1,80}))+"
)

_OTHER_NAMES = (
    "passcode", "passwort", "kennwort", "contraseña", "senha", "mot de passe", "wachtwoord",
    "пароль", "密码", "パスワード", "비밀번호",
)  # fmt: skip
_BARE = r"(?P<value>[^\s\"'`]{6,200})"
_MARKS = r"[\"'`*]{0,2}"
_LOGINS = ("login", "log in", "logged in", "sign in", "creds", "credentials", "user/pass")
# Fields of a stored record that name things, and must go on matching.
_IDENTIFIERS = (
    "id", "key", "session", "turn", "scope", "project", "tag", "workspace",
    "root", "cwd", "transcript", "account", "stamp",
    "learn", "mark", "route",  # Who may read a chat. They hold digests under the names of keys.
)  # fmt: skip

# Lower-case triggers, a pattern whose `value` group goes, and a last check on the match.
_RULES: tuple[tuple[tuple[str, ...], str, Check], ...] = (
    # Not `List<Private>`, `<private>` in backticks, or "the <private> tag".
    (
        ("<private>",),
        r"(?s)(?<!`)(?P<value>(?:<private>|<PRIVATE>|(?<!\w)<Private>(?=.{0,2000}?</(?i:private)>))"
        r"(?! (?:tags?|blocks?|elements?|markers?)\b).*?(?:</(?i:private)>|\Z))",
        "always",
    ),
    (
        ("private key",),
        r"(?P<value>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        rf"(?:[A-Za-z0-9+/=]{{16,}}|{_BASE64_LINES})"
        rf"(?:{_BASE64_LINES})?(?:[\w+/=\s\\>]{{0,80}}-----END [A-Z0-9 ]{{0,50}}-----)?)",
        "always",
    ),
    (("://",), r"://[^\s:/@\"\[]{0,200}:(?!\d{1,5}[?#])(?P<value>[^\s/@][^\s/]{0,200})@", "given"),
    (
        ("@tcp(", "@unix("),
        r"(?<![\w-])[\w-]{1,64}:(?P<value>[^\s/@]{1,200})@(?:tcp|unix)\(",
        "given",
    ),
    (("redis-cli",), r"redis-cli[^\n]{0,200}? (?:-a|--pass) " + VALUE, "given"),
    (("identified ",), r"(?i)identified (?:with \w{1,40} )?by " + VALUE, "credential"),
    (("://",), r"://(?P<value>[A-Za-z0-9_-]{20,200})@", "generated"),
    (
        ("hooks.slack.com/", "/api/webhooks/"),
        r"(?:hooks\.slack\.com/\w{1,20}|/api/webhooks)/(?P<value>[\w/-]{20,})",
        "always",
    ),
    ((":aa",), r"(?<!\d)(?P<value>\d{8,10}:AA[\w-]{30,})", "always"),
    (("sig=", "signature="), r"(?i)[?&-]sig(?:nature)?=(?P<value>[^\s&\"']{16,})", "given"),
    (
        ("authorization",),
        r"(?i)authorization[\"']? ?[:=] ?[\"']?(?:bearer|basic|token|digest|apikey) "
        r"(?P<value>[^\s\"'`]{4,})",
        "given",
    ),
    (
        ("bearer ", "authorization"),
        r"(?i)(?:bearer |authorization[\"']?: ?[\"']?)(?P<value>[\w.~+/=-]{12,})",
        "credential",
    ),
    (("cookie:",), r"(?i)cookie: ?(?P<value>[\w.-]{1,100}=[^\n\"']+)", "always"),
    (("curl ",), r" (?:-u|--user)[ =][\"']?[^\s:]{1,100}:(?P<value>[^\s\"']+)", "given"),
    (
        ("mysql", "mariadb", "sshpass", "docker login"),
        r"(?:(?:mysql|mariadb)[^\n]{0,200}? -p(?![\d.:]{1,24}:\d)|(?:sshpass"
        r"|docker login)[^\n]{0,200}? -p ?)" + VALUE,
        "given",
    ),
    (
        ("--pass", "-token ", "-secret ", "-key "),
        r"--(?:[a-z]{1,20}-){0,2}(?:password|pass|token|secret|api-key) (?!-)" + VALUE,
        "credential",
    ),
    (("</password>",), r"(?i)<password>(?P<value>[^<\n]{1,200})</password>", "given"),
    (
        ("pass ", "password ", "passphrase ", "passwd ", "-pwd "),
        r"(?i)(?<![\w-])--?(?:[a-z-]{0,24}(?:pass(?:word|wd|phrase)|storepass|keypass|requirepass)"
        r"|pwd) (?!-)" + VALUE,
        "option",
    ),
    (("pass:",), r" (?:-pass(?:in|out|word)?|--k(?:s|ey)-pass) [\"']?pass:" + VALUE, "given"),
    (
        ("requirepass", "masterauth", "auth_pass", "rootpw", "bindpw", "wpa-psk", "wifi-sec.psk"),
        r"(?im)(?:^[ \t]{0,20}|set |--|(?=wifi))"
        r"(?:requirepass|masterauth|auth_pass|rootpw|bindpw|wpa-psk|wifi-sec\.psk)[ \t]{1,20}"
        + VALUE,
        "option",
    ),
    (
        ("password '", "password n'"),
        r"(?i)\b(?:with|user \S{1,64}|role \S{1,64}|login|encrypted|superuser|createdb) password "
        r"N?(?P<value>'[^'\n]{1,200}')",
        "given",
    ),
    (
        ("machine ",),
        r"\bmachine \S{1,200}\s{1,20}login \S{1,200}\s{1,20}password " + VALUE,
        "given",
    ),
    (
        (":5432:", ":6432:", ":*:"),  # .pgpass
        r"(?m)(?<![^\s\"'])[\w.*-]{1,200}:(?:[56]432|\*):[\w*-]{1,64}:[\w.*-]{1,64}:" + VALUE,
        "given",
    ),
    (
        ("password>", "secret>", "token>", "key>", "passphrase>", "pwd>"),
        r"(?i)<[\w:.-]{0,30}(?:password|passphrase|pwd|secret|token|(?:api|access|secret)_?key)>"
        r"(?P<value>[^<\s]{1,500})</",
        "credential",
    ),
    (
        ('" value=', '">'),
        r"(?i)(?:name|key)=\"[\w:.-]{0,60}(?:password|secret|token|api_?key)\"(?: value=\"|>)"
        r"(?P<value>[^\"<\s]{1,500})",
        "credential",
    ),
    (
        ("auth=(", "auth(", "credential(", "credentials(", ".login("),
        r"(?i)(?:auth=?|credentials?|\.login)\([\"'][^\"'\n]{1,100}[\"'], ?"
        r"(?P<value>\"[^\"\n]{1,200}\"|'[^'\n]{1,200}')",
        "credential",
    ),
    (
        ("password(", "password__", "password_:"),
        rf"(?i)password(?:\((?=[\"'])|_{{1,2}}: ?|__ ){_MARKS}{_BARE}",
        "password",
    ),
    (
        (*_OTHER_NAMES, "pw:", "pw=", "pw ", "psk=", "psk:", "pass is ", " pass "),
        rf"(?i)(?:{'|'.join(_OTHER_NAMES)}|(?<![a-z])(?:pw|psk)|\bpass(?= is )"
        rf"|\buser(?:name)? \S{{1,60}} (?:and )?pass){_MARKS}"
        rf"(?: (?:is|ist|lautet|es|est|é) | ?[:=：是为は] ?| ){_MARKS}{_BARE}",
        "password",
    ),
    (
        ("password", "passphrase"),
        r"(?i)pass(?:word|phrase)(?:[*_]{0,2} (?:[-–—→]|->) | \(|[*]{2} |：|'s "
        r"|(?: [\w'.@()-]{1,40}){0,7}?(?: (?:is|was|to|be|as|now|still|remains|becomes)|:)\s{1,3})"
        + _MARKS
        + _BARE,
        "password",
    ),
    (
        ("password", "passphrase"),
        rf"(?i)(?<![^\s\"'`]){_BARE}{_MARKS} (?:as|is|for) (?:the|my|our|your|its) "
        r"(?:[\w-]{1,20} ){0,2}pass(?:word|phrase)\b",
        "password",
    ),
    (
        _LOGINS,
        rf"(?i)(?:{'|'.join(_LOGINS)})[*:]{{0,3}}(?: [\w.-]{{1,30}}:?){{0,5}}? {_MARKS}"
        rf"[\w.@+-]{{1,64}}{_MARKS}(?: / |[:/]| and ){_MARKS}{_BARE}",
        "password",
    ),
    (
        ("pin is ", "pin: ", "passcode"),
        r"\b(?:PIN|[Pp]asscode)(?: is|:) (?P<value>\d{4,8})\b",
        "always",
    ),
    (('"auth"',), r'"auth": ?"(?P<value>[A-Za-z0-9+/=]{12,})"', "generated"),
)
_ASSIGNMENT = (
    rf"(?i)(?P<name>{_NAME}){_ENDING}\\?[\"'`\]*]{{0,2}}"
    # A type, or a prompt's default, may stand between.
    r"(?:: ?[\w.\[\]| ]{2,30}?(?= =[^=])| \[[^\]\n]{0,30}\](?=:))?"
    rf"(?P<sign>{_GAP}(?::=|=>|=(?!=)|:\**(?:{_GAP}\n(?=\S+(?:\n|\Z)))?){_GAP}"
    # A name and a value side by side: in a call, in YAML, and in JSON.
    rf"|,?\s{{0,40}}\"?\bvalue\"?: ?|(?<=[\"']), ?(?=[\"']))\\?{VALUE}"
)
_SPOKEN = (
    rf"(?i)(?P<name>{_NAME})(?:(?: (?:for|of|on)(?: [\w.-]{{1,30}}){{1,3}}?)?"
    rf" (?:is now|is|was|to):?)? {VALUE}"
)
_TRIGGERS = Needles(
    [*_CELL_NAMES, *(trigger for triggers, _, _ in _RULES for trigger in triggers)],
    stems=("pass", "key", "pw", "auth", "cred", "log", "secret", "token", ":", "=", "(", ">", "-"),
)
_KEY_TRIGGERS = Needles(_KEY_STARTS, stems=("_", "-", ".", "A"))

# Recent texts that held no secret. Commands and paths recur, and a reply is cleaned for its
# turn's marks before it is for the store.
_harmless: set[str] = set()
_MOST_HARMLESS = 1000
_LONGEST_HARMLESS = 4000  # Characters.


def _remove(text: str, pattern: str, check: Check) -> str:
    import re

    from cuecard.base import secret_values

    is_secret = secret_values.CHECKS[check]
    search = re.compile(pattern).search
    kept = []
    done = 0  # The text before this is in `kept`.
    position = 0
    while match := search(text, position):
        start, end = match.span("value")
        # Our own mark ends in a secret's name.
        if not is_secret(match) or text.endswith("[REDACTED_", 0, match.start()):
            # A rejected value may hold the next name, but rescanning long ones is quadratic.
            position = max(start, end - 200, match.start() + 1)
            continue
        is_quoted = text[start] in "\"'`" and text[start] == text[end - 1]
        quote = text[start] if is_quoted else ""
        kept += [text[done:start], quote, MARK, quote]
        done = position = end
    return "".join(kept) + text[done:]


def _after_names(lowered: str, names: set[str]) -> list[str]:
    found = []
    for name in names:
        position = lowered.find(name)
        while position >= 0:
            found.append(lowered[position + len(name) : position + len(name) + 120])
            position = lowered.find(name, position + 1)
    return found


def _may_assign_a_secret(lowered: str, seen: set[str]) -> bool:
    """Look cheaply for a secret's name with a sign after it."""
    for after in _after_names(lowered, seen.intersection(SECRET_NAMES)):
        closing = after.lstrip(_NAME_CHARS)
        sign = closing.lstrip("\\\"'`]*").lstrip()
        is_beside = sign.startswith(",") and closing[:1] != ","
        if (
            is_beside
            or sign.startswith((":", "=", "["))
            or sign.lstrip(', \t\n"').startswith("value")
        ):
            return True
    return False


def _may_say_a_secret(lowered: str, seen: set[str]) -> bool:
    """Look cheaply for a secret's name with a word after it that is no plain one."""
    if any(" is " in after for after in _after_names(lowered, seen.intersection(_PASSWORD_NAMES))):
        return True
    for after in _after_names(lowered, seen.intersection(_SPOKEN_NAMES)):
        if ":" in after[:48]:
            return True
        words = (word.rstrip(".,;?!") for word in after.split()[:7])
        if any(len(word) >= 16 or (len(word) >= 6 and not word.isalpha()) for word in words):
            return True
    return False


def _may_tabulate_a_secret(lowered: str, seen: set[str]) -> bool:
    """Look cheaply for a secret's name at the end of a cell, or of a row."""
    for after in _after_names(lowered, seen.intersection(_CELL_NAMES)):
        rest = after.removeprefix("s").lstrip("*_`\"':")
        if rest.startswith(("  ", " (", "prod", "dev", "value")):
            return True
        if rest.lstrip(" ").startswith(("|", "│", "┃", "║", "\t", ",", ";", "\n", "\r")):
            return True
    return False


def _without_keys(text: str) -> str:
    seen = _KEY_TRIGGERS.found_in(text)
    if not seen:
        return text
    for start, rest in _KEY_STARTS.items():
        if start in seen and _starts_a_word(text, start):
            prefix = start.replace(".", r"\.")
            pattern = rf"(?P<value>{prefix}(?<![A-Za-z0-9_-]{prefix}){rest})"
            text = _remove(text, pattern, "generated")
    return text


def _by_rules(text: str, seen: set[str]) -> str:
    for triggers, pattern, check in _RULES:
        # A URL holds a secret only before an `@`.
        if not seen.isdisjoint(triggers) and (triggers != ("://",) or "@" in text):
            text = _remove(text, pattern, check)
    return text


def redact(text: str) -> str:
    if not text or text in _harmless:
        return text
    redacted = _without_secrets(text)
    if redacted == text and len(text) <= _LONGEST_HARMLESS:
        if len(_harmless) >= _MOST_HARMLESS:
            _harmless.clear()
        _harmless.add(text)
    return redacted


def _without_secrets(text: str) -> str:
    lowered = text.lower()
    seen = _TRIGGERS.found_in(lowered)
    if seen:
        text = _by_rules(text, seen)
    for pattern in secret_commands.patterns(text, lowered):
        text = _remove(text, pattern, "argument")
    if seen and _may_tabulate_a_secret(lowered, seen):
        from cuecard.base import secret_tables

        text = secret_tables.redact(text, MARK)
    text = _without_keys(text)
    if seen and _may_assign_a_secret(lowered, seen):
        text = _remove(text, _ASSIGNMENT, "assigned")
    if seen and _may_say_a_secret(lowered, seen):
        text = _remove(text, _SPOKEN, "spoken")
    return text


def clean(text: str, length: int = MESSAGE_CHARS) -> str:
    """Make a message fit to store."""
    if not text:
        return text
    # Redact before cutting: half a secret no longer looks like one.
    start = printable(text[: length + 2000].replace("\r\n", "\n"))
    return clip(redact(start), length).strip()


def redact_json(value: object, name: str = "") -> object:
    """Redact every string in a JSON value. A key's name counts as it would in an assignment."""
    if isinstance(value, dict):
        return {key: redact_json(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [redact_json(item, name) for item in value]
    if not isinstance(value, str):
        return value
    if redact(f'{name}="{value[:200]}"') == f'{name}="{MARK}"':
        return MARK
    return redact(value)


def redact_lines(text: str) -> str:
    """Redact entries that stand one to a line, so that none can take another with it."""
    return "\n".join(map(redact, text.split("\n")))


def redact_stored(value: object) -> object:
    """Redact the text in one of our own records, and leave its ids and folders."""
    if isinstance(value, dict):
        return {
            key: item if key in _IDENTIFIERS and isinstance(item, str) else redact_stored(item)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return list(map(redact_stored, value))
    return redact(value) if isinstance(value, str) else value


def _starts_a_word(text: str, start: str) -> bool:
    preceding = (part[-1:] for part in text.split(start)[:-1])
    return any(not (char.isascii() and char.isalnum()) for char in preceding)
