"""What `share` writes around its rules in AGENTS.md."""

SHARED_START = "<!-- cuecard:start -->"
SHARED_HEADING = "## Standing rules"
SHARED_END = "<!-- cuecard:end -->"
