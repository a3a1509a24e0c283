"""MEMORY.md, with its journal, git history and index."""
