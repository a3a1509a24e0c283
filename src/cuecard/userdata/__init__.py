"""What spans the whole store: forgetting, exporting and restoring."""
