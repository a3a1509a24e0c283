"""Turning chats into notes, by rules and by a model."""
