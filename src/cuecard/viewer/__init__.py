"""The local page that `view` serves."""
