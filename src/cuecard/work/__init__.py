"""What the worker does with chats: taking them in, importing them, and tidying up."""
