"""Chats: live state, capture, stored turns with their tool runs, and their index."""
