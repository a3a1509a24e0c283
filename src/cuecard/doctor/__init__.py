"""Checks of an install, and trial runs in a scratch home."""
