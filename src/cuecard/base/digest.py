"""SHA-256 without loading OpenSSL."""

from __future__ import annotations

import sys

_PRIVATE_MODULE = "_sha2" if sys.version_info >= (3, 12) else "_sha256"
try:
    _sha256 = __import__(_PRIVATE_MODULE).sha256
except (ImportError, AttributeError):
    _sha256 = __import__("hashlib").sha256


def sha(value: str | bytes, length: int = 64) -> str:
    data = value.encode("utf-8", "replace") if isinstance(value, str) else value
    return str(_sha256(data).hexdigest()[:length])


def chat_name(host: str, session: str) -> str:
    """Name a chat's working files."""
    return sha(f"{host}\n{session}", 32)


def safe_name(name: str) -> str:
    """Turn any id into a file name that stays in its folder. Plain ids are kept."""
    kept = "".join(c for c in name[:100] if c.isascii() and (c.isalnum() or c in "-_"))
    if name and kept == name:
        return name
    return f"{kept[:40]}_{sha(name, 16)}"
