"""Every setting: its default, its variables, and what counts as a valid value."""

from __future__ import annotations

from cuecard.base.jsontext import strings
from cuecard.base.record import Record


class Options(Record, camel_case=True):
    """In a file, and on the command line, a setting's key is its name here in camel case."""

    api_key: str = ""
    base_url: str = "https://api.supermemory.ai"
    api_version: str = ""
    mcp_url: str = ""
    repo_container_tag: str = ""
    user_container_tag: str = ""
    project_container_tag: str = ""
    similarity_threshold: float = 0.55
    max_memories: int = 10
    max_project_memories: int = 5
    inject_profile: bool = True
    signal_extraction: bool = False
    signal_keywords: list[str] = ["remember", "architecture", "decision", "bug", "fix"]
    signal_turns_before: int = 3
    remote_wait_ms: int = 0
    request_timeout_ms: int = 3000
    upload_hosts: list[str] = []  # Unless it is set, every host: see `remote/accounts.py`.
    local_only: list[str] = []
    exclude: list[str] = []
    retention_days: float = 0
    sync_chats: bool = False
    guards: bool = True
    show_given: bool = True
    learn: bool = True
    model_url: str = ""
    model_key: str = ""
    model: str = ""
    model_timeout_ms: int = 300_000
    daily_calls: int = 20
    call_chars: int = 48_000
    quiet_ms: int = 30_000
    capture_min_turns: int = 10
    capture_min_minutes: float = 120.0
    consolidate_threshold: int = 3
    consolidate_debounce_ms: int = 60_000
    lock_stale_ms: int = 1_800_000
    extract_lock_stale_ms: int = 900_000
    extract_queued_stale_ms: int = 1_200_000
    sandbox: str = "enabled"


KEYS = Options.stored_fields
# The first that is set wins.
VARIABLES = {
    "apiKey": ("SUPERMEMORY_API_KEY",),
    "baseUrl": ("SUPERMEMORY_API_URL", "SUPERMEMORY_BASE_URL"),
    "apiVersion": ("SUPERMEMORY_API_VERSION",),
    "mcpUrl": ("SUPERMEMORY_MCP_URL",),
    "repoContainerTag": ("SUPERMEMORY_REPO_TAG",),
    "userContainerTag": ("SUPERMEMORY_USER_TAG",),
    "projectContainerTag": ("SUPERMEMORY_PROJECT_TAG",),
    "requestTimeoutMs": ("CUECARD_REQUEST_TIMEOUT_MS",),
    "guards": ("CUECARD_GUARDS",),
    "learn": ("CUECARD_LEARN",),
    "modelUrl": ("CUECARD_MODEL_URL",),
    "modelKey": ("CUECARD_MODEL_KEY",),
    "model": ("MEMORY_MODEL", "MEMORY_EXTRACT_MODEL", "MEMORY_CONSOLIDATE_MODEL"),
    "modelTimeoutMs": ("CUECARD_MODEL_TIMEOUT_MS",),
    "dailyCalls": ("CUECARD_DAILY_CALLS",),
    "callChars": ("CUECARD_CALL_CHARS",),
    "quietMs": ("CUECARD_QUIET_MS",),
    "captureMinTurns": ("MEMORY_CAPTURE_MIN_TURNS",),
    "captureMinMinutes": ("MEMORY_CAPTURE_MIN_MINUTES",),
    "consolidateThreshold": ("MEMORY_CONSOLIDATE_THRESHOLD",),
    "consolidateDebounceMs": ("MEMORY_CONSOLIDATE_DEBOUNCE_MS",),
    "lockStaleMs": ("MEMORY_LOCK_STALE_MS",),
    "extractLockStaleMs": ("MEMORY_EXTRACT_LOCK_STALE_MS",),
    "extractQueuedStaleMs": ("MEMORY_EXTRACT_QUEUED_STALE_MS",),
    "sandbox": ("MEMORY_SANDBOX",),
}
VARIABLE_PREFIXES = ("SUPERMEMORY_", "CUECARD_", "MEMORY_")
SECRET = ("apiKey", "modelKey")
TAGS = ("repoContainerTag", "userContainerTag", "projectContainerTag")
# These decide where a key or a chat goes, so a repository may not set them unasked.
NEED_TRUST = ("apiKey", "baseUrl", *TAGS)
# These add up across files: a project can narrow what leaves the machine, never widen it.
CUMULATIVE = ("localOnly", "exclude")
PER_PROJECT = (
    *NEED_TRUST, *CUMULATIVE, "apiVersion", "similarityThreshold", "maxMemories",
    "maxProjectMemories", "injectProfile", "signalExtraction", "signalKeywords",
    "signalTurnsBefore", "remoteWaitMs", "requestTimeoutMs", "showGiven",
)  # fmt: skip

# If one of these cannot be read, nothing leaves the machine.
PRIVACY = (*CUMULATIVE, "uploadHosts", "learn", "retentionDays")
EVERY_PROJECT = "*"
_ZERO_IS_DEFAULT = ("captureMinTurns", "captureMinMinutes", "requestTimeoutMs", "modelTimeoutMs")
_FLOORS = {"similarityThreshold": 0.55, "signalTurnsBefore": 1, "callChars": 4000}
_TRUE = ("true", "1", "on", "yes")
_FALSE = ("false", "0", "off", "no")


def server_variables() -> list[str]:
    """List what the MCP server must be passed, by a host that passes on only what it is told."""
    found = [
        "CUECARD_HOME", "CUECARD_NO_WORKER", "SUPERMEMORY_ISOLATE_WORKTREES", "SUPERMEMORY_DEBUG",
        "CURSOR_USER_EMAIL", "XDG_CACHE_HOME", "SSL_CERT_FILE", "SSL_CERT_DIR",
        "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS",
    ]  # fmt: skip
    for proxy in ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"):
        found += [proxy, proxy.lower()]
    return found + [name for names in VARIABLES.values() for name in names]


def default_of(key: str) -> object:
    return getattr(Options, KEYS[key])


def meant_by(typed: str) -> str:
    """Return the key that was meant: in any case or style, and a privacy one even with a typo."""

    def letters(name: str) -> list[str]:
        return [char for char in name.lower() if char.isalnum()]

    own = letters(typed)
    for key in KEYS:
        other = letters(key)
        differences = sum(abs(own.count(char) - other.count(char)) for char in {*own, *other})
        if own == other or (key in PRIVACY and differences <= len(other) // 3):
            return key
    return ""


def host_name(typed: str) -> str:
    return typed.lower().removesuffix("-code")


def convert(key: str, value: object) -> object:
    """Return a value as its setting's type, or raise ValueError saying what is expected."""
    default = default_of(key)
    if isinstance(default, bool):
        return _boolean(value)
    if isinstance(default, (int, float)):
        return _number(key, value, default)
    if isinstance(default, list):
        return _list(key, value)
    # A wrong apiVersion must fail the request, not pick a default.
    if not isinstance(value, str) and key != "apiVersion":
        raise ValueError("a string")
    return str(value).strip()


def _boolean(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _TRUE + _FALSE:
        raise ValueError("true or false")
    return word in _TRUE


def _number(key: str, value: object, default: float) -> float:
    try:
        number = float(max(float(str(value)), _FLOORS.get(key, float("-inf"))))
    except ValueError:
        raise ValueError("a number") from None
    if not 0 <= number < 1e12:
        raise ValueError("a number, zero or more")
    if number == 0 and key in _ZERO_IS_DEFAULT:
        return default
    if key == "retentionDays":
        return int(number) if number.is_integer() else number
    # Rounding a half down would make it zero, which means something else.
    return type(default)(max(number, 1) if isinstance(default, int) and number else number)


def _list(key: str, value: object) -> list[str]:
    if key in CUMULATIVE and isinstance(value, bool):
        value = str(value)
    if isinstance(value, str) and key != "signalKeywords":
        value = value.split(",")
    if not isinstance(value, list) or (key in PRIVACY and strings(value) != value):
        raise ValueError("a list of strings")
    items = [item.strip() for item in strings(value) if item.strip()]
    if key == "uploadHosts":
        return [host_name(item) for item in items]
    if key in CUMULATIVE:
        items = [item for item in items if item.lower() not in _FALSE]
        return [EVERY_PROJECT if item.lower() in _TRUE else item for item in items]
    return items
