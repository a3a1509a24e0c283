"""Asking the agent, and then the learning model, whether something was meant to last."""
