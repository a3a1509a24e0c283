"""The notes as hooks read them: an index to search, and small tables that spare SQLite."""
