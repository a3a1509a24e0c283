"""What any part may use: files, JSON, the clock, git, HTTP and redaction."""
