"""The record of what agents were given."""
