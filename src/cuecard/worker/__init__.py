"""The short-lived process that does what hooks only queue."""
