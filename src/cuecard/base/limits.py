"""Size limits. Each is stated in docs/configuration.md."""

from __future__ import annotations

MB = 1 << 20

PAYLOAD_BYTES = 16 * MB
TRANSCRIPT_LINE_BYTES = 16 * MB
MCP_MESSAGE_BYTES = 8 * MB
CONFIG_BYTES = 64 * MB
NOTE_CHARS = 4_000
MESSAGE_CHARS = 100_000
HOOK_COPY_CHARS = 20_000
# Where a transcript will hold the whole prompt, this much is enough to recognise it there.
PROMPT_START_CHARS = 4_500
TEAM_BYTES = 64 * 1024
TEAM_LINES = 1_000
NESTING = 200
CONTEXT_BYTES = 8_900
LOG_BYTES = 256 * 1024
