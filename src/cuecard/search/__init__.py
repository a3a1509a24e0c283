"""The word engine. It knows no note or chat."""
