"""`mcp`."""

from __future__ import annotations

from argparse import Namespace

from cuecard.mcp.server import Server


def mcp(args: Namespace) -> None:
    Server().serve()
