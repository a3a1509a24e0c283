"""Paths, settings, project identity, redaction and safe files."""
