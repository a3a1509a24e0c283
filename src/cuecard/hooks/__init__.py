"""What a host runs on each event. Keep imports few: see docs/architecture.md."""
