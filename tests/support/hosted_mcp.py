"""A stand-in for Supermemory's MCP server, built on the official `mcp` package."""

import socket
import threading
from contextlib import contextmanager

import anyio
import uvicorn
from mcp.server.mcpserver import MCPServer
from support.fakes import Supermemory
from support.world import wait_for


class Hosted:
    def __init__(self, *, json_response):
        self.calls, self.headers, self.expired = [], [], set()
        self.server = server = MCPServer("hosted", log_level="CRITICAL")

        @server.tool()
        def add_memory(content: str, containerTag: str = "") -> str:
            """Save."""
            self.calls.append((content, containerTag))
            return "saved\u2028on two lines"

        @server.tool()
        async def slow() -> str:
            self.calls.append("started")
            try:
                await anyio.sleep(25)
            finally:
                self.calls.append("ended")
            return "late"

        @server.resource("memory://profile")
        def profile() -> str:
            return "a profile"

        @server.prompt()
        def context() -> str:
            return "a prompt"

        self._app = server.streamable_http_app(json_response=json_response)

    def expire_sessions(self):
        self.expired |= {
            found["mcp-session-id"] for found in self.headers if "mcp-session-id" in found
        }

    async def __call__(self, scope, receive, send):
        headers = {name.decode(): value.decode() for name, value in scope.get("headers", [])}
        status = 0
        if scope["type"] == "http":
            self.headers.append(headers)
            status = 404 if headers.get("mcp-session-id") in self.expired else 0
            status = status if headers["authorization"] == f"Bearer {Supermemory.key}" else 401
        if not status:
            return await self._app(scope, receive, send)
        await send({"type": "http.response.start", "status": status, "headers": []})
        return await send({"type": "http.response.body", "body": b"no"})

    @contextmanager
    def serving(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            server = uvicorn.Server(
                uvicorn.Config(self, log_level="critical", ws="none", timeout_graceful_shutdown=1)
            )
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            thread.start()
            wait_for(lambda: server.started)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
            server.should_exit = True
            thread.join(10)
