"""What the user keeps telling their agents: a model hears it, and code counts it."""
