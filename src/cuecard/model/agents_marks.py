"""Where `share` writes: the team's file, and the marks around its rules in AGENTS.md."""

TEAM_FILE = ".cuecard/notes.md"
SHARED_START = "<!-- cuecard:start -->"
SHARED_HEADING = "## Standing rules"
SHARED_END = "<!-- cuecard:end -->"
