"""Every setting: its default, its variables, and what counts as a valid value."""

from __future__ import annotations

from cuecard.core import jsontext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOST_NAMES = ["cursor", "claude", "grok", "codex"]

# key: (default, variables in order). A default's type is the setting's type.
OPTIONS: dict[str, tuple[Any, tuple[str, ...]]] = {
    "apiKey": ("", ("SUPERMEMORY_API_KEY",)),
    "baseUrl": ("https://api.supermemory.ai", ("SUPERMEMORY_API_URL", "SUPERMEMORY_BASE_URL")),
    "apiVersion": ("", ("SUPERMEMORY_API_VERSION",)),
    "mcpUrl": ("", ("SUPERMEMORY_MCP_URL",)),
    "repoContainerTag": ("", ("SUPERMEMORY_REPO_TAG",)),
    "userContainerTag": ("", ("SUPERMEMORY_USER_TAG",)),
    "projectContainerTag": ("", ("SUPERMEMORY_PROJECT_TAG",)),
    "similarityThreshold": (0.55, ()),
    "maxMemories": (10, ()),
    "maxProjectMemories": (5, ()),
    "injectProfile": (True, ()),
    "signalExtraction": (False, ()),
    "signalKeywords": (["remember", "architecture", "decision", "bug", "fix"], ()),
    "signalTurnsBefore": (3, ()),
    "remoteWaitMs": (0, ()),
    "requestTimeoutMs": (3000, ("CUECARD_REQUEST_TIMEOUT_MS",)),
    "uploadHosts": (HOST_NAMES, ()),
    "localOnly": ([], ()),
    "exclude": ([], ()),
    "retentionDays": (0, ()),
    "learn": (True, ("CUECARD_LEARN",)),
    "modelUrl": ("", ("CUECARD_MODEL_URL",)),
    "modelKey": ("", ("CUECARD_MODEL_KEY",)),
    "model": ("", ("MEMORY_MODEL", "MEMORY_EXTRACT_MODEL", "MEMORY_CONSOLIDATE_MODEL")),
    "modelTimeoutMs": (300_000, ("CUECARD_MODEL_TIMEOUT_MS",)),
    "dailyCalls": (20, ("CUECARD_DAILY_CALLS",)),
    "captureMinTurns": (10, ("MEMORY_CAPTURE_MIN_TURNS",)),
    "captureMinMinutes": (120.0, ("MEMORY_CAPTURE_MIN_MINUTES",)),
    "consolidateThreshold": (3, ("MEMORY_CONSOLIDATE_THRESHOLD",)),
    "consolidateDebounceMs": (60_000, ("MEMORY_CONSOLIDATE_DEBOUNCE_MS",)),
    "lockStaleMs": (1_800_000, ("MEMORY_LOCK_STALE_MS",)),
    "extractLockStaleMs": (900_000, ("MEMORY_EXTRACT_LOCK_STALE_MS",)),
    "extractQueuedStaleMs": (1_200_000, ("MEMORY_EXTRACT_QUEUED_STALE_MS",)),
    "sandbox": ("enabled", ("MEMORY_SANDBOX",)),
}
# Codex passes the MCP server only the variables that it is told to.
SERVER_VARIABLES = [
    "CUECARD_HOME",
    *(n for _, names in OPTIONS.values() for n in names if n.startswith("SUPERMEMORY_")),
]
SECRET = ("apiKey", "modelKey")
TAGS = ("repoContainerTag", "userContainerTag", "projectContainerTag")
# These decide where a key or a chat goes, so a repository may not set them unasked.
NEED_TRUST = ("apiKey", "baseUrl", *TAGS)
# These add up across files: a project can narrow what leaves the machine, never widen it.
CUMULATIVE = ("localOnly", "exclude")
PER_PROJECT = (
    *NEED_TRUST, *CUMULATIVE, "apiVersion", "similarityThreshold", "maxMemories",
    "maxProjectMemories", "injectProfile", "signalExtraction", "signalKeywords",
    "signalTurnsBefore", "remoteWaitMs", "requestTimeoutMs",
)  # fmt: skip

_ZERO_IS_DEFAULT = ("captureMinTurns", "captureMinMinutes", "requestTimeoutMs", "modelTimeoutMs")
_FLOORS = {"similarityThreshold": 0.55, "signalTurnsBefore": 1}
_BOOLEANS = {"true": True, "1": True, "on": True, "yes": True}
_BOOLEANS |= {"false": False, "0": False, "off": False, "no": False}


def convert(key: str, value: object) -> Any:
    """Return a value as its setting's type, or raise ValueError saying what is expected."""
    default = OPTIONS[key][0]
    if isinstance(default, bool):
        if (answer := _BOOLEANS.get(str(value).strip().lower())) is None:
            raise ValueError("true or false")
        return answer
    if isinstance(default, list):
        return _list(key, value)
    if isinstance(default, str):
        if key == "apiVersion":
            return str(value).strip()  # A wrong one must fail the request, not pick a default.
        if not isinstance(value, str):
            raise ValueError("a string")
        return value.strip()
    return _number(key, value, default)


def _number(key: str, value: object, default: float) -> float:
    try:
        number = max(float(str(value)), _FLOORS.get(key, float("-inf")))
    except ValueError:
        raise ValueError("a number") from None
    if not 0 <= number < 1e12:
        raise ValueError("a number, zero or more")
    return default if number == 0 and key in _ZERO_IS_DEFAULT else type(default)(number)


def _list(key: str, value: object) -> list[str]:
    if isinstance(value, str) and key != "signalKeywords":
        value = value.split(",")
    if not isinstance(value, list):
        raise ValueError("a list of strings")
    items = [item.strip() for item in jsontext.strings(value) if item.strip()]
    return [item.lower().removesuffix("-code") for item in items] if key == "uploadHosts" else items
