"""Telling a secret from the code or prose that stands in the same place."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

SECRET_NAMES = (
    "password", "passwd", "passphrase", "pwd", "_pass", "secret", "token", "credential",
    "apikey", "api key", "_key", "-key", "accesskey", "accountkey", "privatekey", "_auth",
)  # fmt: skip
_PLACEHOLDERS = (
    "none", "null", "nil", "true", "false", "undefined", "str", "string", "int", "bool", "bytes",
    "required", "optional", "await", "new", "self", "any", "bearer", "basic", "number", "text",
)  # fmt: skip
_KEY_OWNERS = (
    "api", "access", "secret", "private", "signing", "encryption", "license", "master", "auth",
    "app", "client", "subscription", "account", "session", "service",
)  # fmt: skip


def _looks_random(value: str) -> bool:
    """Tell a generated value from words joined by `-` or `_`."""
    runs = value.replace("_", "-").replace(".", "-").split("-")
    return any(len(run) >= 16 or (len(run) >= 6 and _is_mixed(run)) for run in runs)


def _is_mixed(run: str) -> bool:
    """Say whether letters are mixed with digits or symbols, or with capitals past the first."""
    return not (run.isalpha() and (run.isupper() or run[1:].islower()))


def _is_code(value: str) -> bool:
    """Say whether an unquoted value is a reference or a call rather than a literal."""
    name = value.replace("[", "(").replace("<", "(").split("(")[0].rstrip("!?")
    dotted = all(part.isidentifier() and len(part) < 25 for part in name.split("."))
    return dotted and (name != value.rstrip("!?") or ("." in name and not _has_digit(name)))


def _has_digit(value: str) -> bool:
    return any(c.isdigit() for c in value)


def _is_literal(value: str) -> bool:
    variable = value[:1] == "$" and (value[1:2] in "{(" or value[1:].replace("_", "A").isupper())
    return not (variable or value.startswith(("<", "{", "%", "[", "(", "***", "...", "…")))


def is_assigned_secret(match: re.Match[str]) -> bool:
    name = match["name"].lower()
    value = match["value"].strip("\"'`").rstrip(",;)}")
    quoted = match["value"][0] in "\"'`"
    if len(value) < 3 or value.lower() in _PLACEHOLDERS or not _is_literal(value):
        return False
    if not quoted and _is_code(value):
        return False
    owner = match.string[max(0, match.start() - 12) : match.start()].lower()
    if name.endswith("key") and name[0] in "_-" and not owner.endswith(_KEY_OWNERS):
        return (match["name"].isupper() and _looks_random(value)) or _is_long_key(value)
    if name in ("tokens", "pwd") and (value.isdigit() or value.startswith("/")):
        return False
    # `name=name` passes a variable on; `NAME=value` and `"name": "value"` hold the thing itself.
    wordy = value.replace("_", "").rstrip(".").isalpha() and not _looks_random(value)
    if quoted or not wordy:
        return not ("token" in name and value.isdigit() and len(value) < 8)
    if any(word.strip("_-") in value.lower() for word in SECRET_NAMES):
        return match["name"].isupper() and not value.isupper()
    ends_line = match.string[match.end() : match.end() + 1] in "\n"
    return match["sign"] == "=" or match["name"].isupper() or ("pass" in name and ends_line)


def _is_long_key(value: str) -> bool:
    return len(value) >= 24 and value.isalnum() and _has_digit(value)


def is_spoken_secret(match: re.Match[str]) -> bool:
    raw = match["value"].rstrip(".,;:!?)")
    value = raw.strip("\"'`")
    if not _is_literal(value) or _is_code(value) or not value.isascii() or "/" in value[:2]:
        return False
    if "pass" in match["name"].lower():
        return len(value) >= 6 and (raw[0] in "\"'" or _has_digit(value) or _looks_random(value))
    return len(value) >= 12 and _has_digit(value) and _looks_random(value)


def is_given(match: re.Match[str]) -> bool:
    return _is_literal(match["value"].strip("\"'`"))


def is_generated(match: re.Match[str]) -> bool:
    return is_given(match) and _looks_random(match["value"])


def is_credential(match: re.Match[str]) -> bool:
    value = match["value"]
    return is_given(match) and (_has_digit(value) or _looks_random(value))


def always(_: re.Match[str]) -> bool:
    return True
