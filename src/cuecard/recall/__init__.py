"""What the agent is told. Each kind of context is a module that makes an offer."""
