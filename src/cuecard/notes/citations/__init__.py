"""The files, symbols and scripts that notes cite, and which of them the repository has lost."""
