"""The store's folder: its layout, locks, logs and notices."""
