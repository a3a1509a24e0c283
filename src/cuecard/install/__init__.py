"""Wiring hosts to Cuecard, and unwiring them."""
