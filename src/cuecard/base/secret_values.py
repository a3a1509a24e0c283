"""Telling a secret from the code or prose that stands in the same place."""

from __future__ import annotations

from cuecard.base.secret_names import SECRET_NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re
    from collections.abc import Callable
    from typing import Literal

    Check = Literal[
        "always",
        "argument",
        "assigned",
        "credential",
        "generated",
        "given",
        "option",
        "password",
        "spoken",
    ]

_PLACEHOLDERS = (
    "none", "null", "nil", "true", "false", "undefined", "str", "string", "int", "bool", "bytes",
    "required", "optional", "await", "new", "self", "any", "bearer", "basic", "number", "text",
    "include", "omit", "same-origin", "yes", "off", "all",
)  # fmt: skip
# What a table or a manual has in a password's place.
_FILLERS = (
    "empty", "unset", "hidden", "hashed", "varchar", "flag", "option", "password", "missing",
    "enabled", "disabled", "unknown",
)  # fmt: skip
# What only a table has there.
_REMARKS = (
    "char", "blob", "hash", "bcrypt", "scrypt", "encrypted", "boolean", "integer", "same", "todo",
    "done", "pass", "passed", "fail", "failed",
)  # fmt: skip
_TECHNIQUES = (
    "argon2",
    "pbkdf2",
    "sha256",
    "sha512",
    "sha-",
    "aes-",
    "aes256",
    "base64",
    "oauth2",
    "1password",
)
_SUFFIXES = ("go", "js", "json", "md", "py", "rs", "ts", "tsx", "txt", "yaml", "yml")
# A name that ends so is about a secret, and holds none.
_ABOUT = (
    "id", "ids", "name", "file", "path", "dir", "url", "uri", "type", "length", "len", "count",
    "ttl", "expiry", "expires", "limit", "usage", "used", "field", "header", "env", "var",
    "prefix", "size", "min", "max", "policy", "reset", "endpoint", "arn", "ref", "mode", "method",
    "provider", "enabled",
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
    if value[:1] == "!" and value[1:].isalpha():
        return True
    value = value.replace("?.", ".")
    name = name.replace("?.", ".")
    dotted = all(part.isidentifier() and len(part) < 25 for part in name.split("."))
    return dotted and (name != value.rstrip("!?") or ("." in name and not _has_digit(name)))


def _has_digit(value: str) -> bool:
    return any(c.isdigit() for c in value)


def _is_variable_name(name: str) -> bool:
    return name.replace("_", "A").isupper() or (name.islower() and not _has_digit(name))


def _is_literal(value: str) -> bool:
    variable = value[:1] == "$" and (value[1:2] in "{(" or _is_variable_name(value[1:]))
    is_format = value[:1] == "%" and (len(value) < 5 or value[1] in "({" or value.endswith("%"))
    return not (
        variable or is_format or value.startswith(("<", "{", "[", "(", "&[", "***", "...", "…"))
    )


def _is_assigned_secret(match: re.Match[str]) -> bool:
    name = match["name"].lower()
    value = match["value"].strip("\"'`").rstrip(",;:)}")
    quoted = match["value"][0] in "\"'`"
    # The quote closes a string that ends in the name, or `NAME= command` sets it to nothing.
    if value.startswith((", ", " ")) or (match["sign"] == "= " and match["name"].isupper()):
        return False
    if len(value.strip("*")) < 3 or value.lower() in _PLACEHOLDERS or not _is_literal(value):
        return False
    owner = match.string[max(0, match.start() - 12) : match.start()].lower()
    # In `NAME=value`, as shells and .env files have it, a bracket that is never closed is no call.
    is_plain = match["name"].isupper() and match["sign"] == "=" and ")" not in match["value"]
    if not quoted and _is_code(value) and not (is_plain and _has_digit(value)):
        return False
    if owner.endswith("unexpected ") or not _may_hold_one(match, owner):
        return False
    if _is_loosely_labelled(match):
        return _is_generated_value(value)
    if name.endswith("key") and name[0] in "_-" and not owner.endswith(_KEY_OWNERS):
        return (match["name"].isupper() and _looks_random(value)) or _is_long_key(value)
    if name == "tokens":  # Nearly always a count.
        return _is_long_key(value.replace("-", "").replace("_", ""))
    if name == "pwd" and (value.isdigit() or value.startswith("/")):
        return False
    # `name=name` passes a variable on; `NAME=value` and `"name": "value"` hold the thing itself.
    wordy = value.replace("_", "").rstrip(".").isalpha() and not _looks_random(value)
    if quoted or not wordy:
        return not ("token" in name and value.isdigit() and len(value) < 8)
    if any(word.strip("_-") in value.lower() for word in SECRET_NAMES):
        return match["name"].isupper() and not value.isupper()
    ends_line = match.string[match.end() : match.end() + 1] in "\n"
    return match["sign"] == "=" or match["name"].isupper() or ("pass" in name and ends_line)


def _may_hold_one(match: re.Match[str], owner: str) -> bool:
    if match["name"].lower() == "pass" and owner[-1:].isalpha():
        return False  # bypass, compass
    return match["ending"].lower().replace("-", "_").rpartition("_")[2] not in _ABOUT


def _is_loosely_labelled(match: re.Match[str]) -> bool:
    """Say whether the label is one that prose and lists have too, as in `--- PASS: TestCart`."""
    is_bare_pass = match["name"].lower().startswith("pass") and len(match["name"]) < 6
    is_after_mark = match.string[max(0, match.start() - 1) : match.start()] == "_"
    is_beside = "\n" in match["sign"] or "," in match["sign"] or "*" in match["sign"]
    is_other = bool(match["ending"]) and not match["name"].isupper()
    return (
        (is_bare_pass and not is_after_mark)
        or is_other
        or (is_beside and "value" not in match["sign"])
    )


def _is_generated_value(value: str) -> bool:
    if value.startswith("Test"):
        return False
    is_name = "/" in value or "_" in value or " " in value
    has_letters = any(char.isalpha() for char in value)
    return (
        _has_digit(value)
        and has_letters
        and len(value) >= 7
        and (not is_name or _is_long_key(value.replace("_", "")))
    )


def _is_long_key(value: str) -> bool:
    return len(value) >= 24 and value.isalnum() and _has_digit(value)


def _is_spoken_secret(match: re.Match[str]) -> bool:
    raw = match["value"].rstrip(".,;:!?)")
    value = raw.strip("\"'`")
    if not _is_literal(value) or _is_code(value) or not value.isascii() or "/" in value[:2]:
        return False
    word = match.string[max(0, match.start() - 60) : match.start()].rpartition(" ")[2]
    if match["name"].lower() in ("pass", "passs") or "/" in word:
        return False  # "Pass" is a verb, and `~/.ssh/deploy-key` a file.
    if "pass" in match["name"].lower():
        return len(value) >= 6 and (raw[0] in "\"'" or _has_digit(value) or _looks_random(value))
    return len(value) >= 12 and _has_digit(value) and _looks_random(value)


def _is_given(match: re.Match[str]) -> bool:
    return _is_literal(match["value"].strip("\"'`"))


def _is_generated(match: re.Match[str]) -> bool:
    return _is_given(match) and _looks_random(match["value"])


def _is_credential(match: re.Match[str]) -> bool:
    value = match["value"]
    return _is_given(match) and (_has_digit(value) or _looks_random(value))


def looks_like_a_password(value: str) -> bool:
    """Tell one by its form alone, where any word could stand."""
    value = value.rstrip(".,;:?)*")
    if len(value) < 6 or len(value.split()) > 1 or not value.isascii() or not _is_literal(value):
        return False
    if _is_code(value) or value.startswith(("/", "./", "~/", "-", "#", "@")) or "://" in value:
        return False
    if "[REDACTED" in value or not any(char.isalpha() for char in value):
        return False
    if (
        value.lower().startswith(_TECHNIQUES)
        or value.rpartition(".")[2].partition(":")[0] in _SUFFIXES
    ):
        return False
    if not _has_digit(value):
        return any(char in "!@#$%^&*" for char in value[1:-1]) and "." not in value
    return len(value) >= 7 and (_looks_random(value) or not value.islower())


def may_be_a_plain_password(value: str) -> bool:
    """Say whether a cell under "Password" holds one, though it may be a mere word."""
    is_word = len(value) >= 4 and len(value.split()) == 1 and any(map(str.isalnum, value))
    is_remark = _is_filler(value) or value.lower() in _REMARKS
    return is_word and _is_literal(value) and not _is_code(value) and not is_remark


def _is_filler(value: str) -> bool:
    return value.lower() in _PLACEHOLDERS or value.lower() in _FILLERS


def _is_argument(match: re.Match[str]) -> bool:
    value = match["value"].strip("\"'`")
    is_port = (":" in value or len(value) <= 5) and value.replace(":", "").replace(
        ".", ""
    ).isdigit()
    return bool(value) and _is_given(match) and not is_port and not _is_filler(value)


def _is_option(match: re.Match[str]) -> bool:
    """A plain word counts only where it ends the command, or another option follows."""
    after = match.string[match.end() : match.end() + 2]
    is_last = after[:1] in "\n" or after in (" -", " \\")
    is_sentence = match["value"].endswith((".", ",", ":", "?"))
    is_plain = (is_last and not is_sentence) or match["value"][0] in "\"'"
    return _is_argument(match) and (is_plain or looks_like_a_password(match["value"]))


CHECKS: dict[Check, Callable[[re.Match[str]], bool]] = {
    "always": lambda _: True,
    "argument": _is_argument,
    "option": _is_option,
    "password": lambda match: looks_like_a_password(match["value"]),
    "assigned": _is_assigned_secret,
    "credential": _is_credential,
    "generated": _is_generated,
    "given": _is_given,
    "spoken": _is_spoken_secret,
}
