"""Notes, chats, their index, and recall."""
