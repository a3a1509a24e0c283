"""The team's file, `.cuecard/notes.md`: read in place, and written only by `share`."""
