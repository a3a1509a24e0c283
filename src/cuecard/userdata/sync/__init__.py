"""Keeping several machines in step, through a git remote or an export."""
