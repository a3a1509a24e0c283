"""The MCP server: local tools beside the hosted ones."""
