"""Real people's chats, played through the hooks and the worker in this process.

The folder holds one `.json.xz` for each project: docs/benchmarks.md has their shape and credits.
"""
