"""Commands that failed here before, and the ways round them."""
