"""Where earlier work stands, for the chat that carries it on."""
