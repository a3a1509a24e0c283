"""Supermemory: login, REST, the outbox and the hosted MCP server."""
