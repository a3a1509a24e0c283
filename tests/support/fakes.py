"""Loopback stand-ins: Supermemory's REST API, strict about its contract, and a model endpoint."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}"
        self.requests, self.closing = [], threading.Event()

    models = ()
    retry_after = "0"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that gave up, or was killed, is expected."""


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": [{"id": n} for n in self.server.models]}).encode())

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, body))
        status, reply = self.server.answer(self.path, self.headers, body)
        data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Location", "/elsewhere")
        self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        self.wfile.write(data)


SEARCH = {
    "searchMode": "memories",
    "threshold": 0.55,
    "limit": 10,
    "rerank": "none",
    "rewriteQuery": False,
}
METADATA = {
    "sm_source",
    "type",
    "project",
    "sm_project_id",
    "sm_scope",
    "sm_capture_mode",
    "sessionId",
    "timestamp",
}


class Supermemory(Server):
    """`fault` may answer in the service's place. Breaches of the contract collect in `breaches`."""

    key = "sm_testkey_0123456789abcdefgh"

    def __init__(self, tls=None):
        super().__init__(tls)
        self.documents, self.breaches = [], []
        self.profiles, self.results = {}, {}
        self.fault = lambda body: None

    def hang(self, body):
        self.closing.wait(60)
        return 500, {}

    def uploads_tried(self):
        return sum("content" in body for _, body in self.requests)

    def said(self):
        """Return each uploaded message, in order."""
        return [
            text
            for d in self.documents
            for text in re.findall(r"(?s)<\|message\|>(.*?)<\|end\|>", d["content"])
        ]

    def answer(self, path, headers, body):
        if headers["Authorization"] != f"Bearer {self.key}":
            return 401, {"error": "Unauthorized"}
        try:
            assert headers["x-sm-source"] == "cursor"
            assert headers["Content-Type"] == "application/json"
            return self.fault(body) or (
                200,
                self._route(re.sub("^(http://[^/]+)?(/prefix)?", "", path), body),
            )
        except (AssertionError, KeyError) as error:
            self.breaches.append((path, body, repr(error)))
            return 400, {"success": False, "error": [{"message": "invalid", "path": []}]}

    def _route(self, path, body):
        v5 = re.fullmatch(r"/ns/([^/]+)/(profile|search|document)", path)
        tag = v5[1] if v5 else body["containerTag"]
        assert re.fullmatch(r"[a-zA-Z0-9_:-]{1,100}", tag)
        profile = self.profiles.get(tag, {"static": [], "dynamic": []})
        if path == "/v4/profile":
            assert body.keys() == {"containerTag", "q"}
            return {"profile": profile, "searchResults": {"results": self._search(tag)}}
        if path == "/v3/documents":
            assert body.keys() == {
                "content",
                "containerTag",
                "metadata",
                "customId",
                "entityContext",
            }
            return self._store(tag, body["customId"], body["entityContext"], body)
        assert v5
        if v5[2] == "profile":
            assert body == {}
            return {"profile": profile}
        if v5[2] == "search":
            assert body == {"query": body["query"][:500], **SEARCH}
            return {"results": self._search(tag), "searchTime": 1}
        assert body.keys() == {
            "content",
            "id",
            "supportingContext",
            "metadata",
            "taskType",
            "dreaming",
        }
        assert (body["taskType"], body["dreaming"]) == ("memory", "dynamic")
        return self._store(tag, body["id"], body["supportingContext"], body)

    def _search(self, tag):
        return self.results.get(tag, [])

    def _store(self, tag, name, guidance, body):
        assert re.fullmatch("cursor:capture:[0-9a-f]{64}", name)
        assert 0 < len(guidance) <= 1500
        assert body["metadata"].keys() == METADATA
        assert re.fullmatch(
            r"(?s)<\|turn_start\|>\d{4}-.{18}Z\n\n<\|start\|>.*<\|end\|>\n\n<\|turn_end\|>",
            body["content"],
        )
        self.documents.append({"tag": tag, "id": name, **body})
        return {"id": f"doc_{len(self.documents)}", "status": "queued"}


def diligent(text):
    """Answer as a model would that keeps each thing the user says after "Note:"."""
    if "MESSAGES:" in text:
        return {"remarks": []}
    if "ITEMS:" not in text:
        turns = re.findall(r"--- Turn (\d+) ---\nUSER: Note: (.*)", text)
        items = [
            {"turns": [int(n)], "quote": said, "kind": "fact", "text": said} for n, said in turns
        ]
        return {
            "items": items,
            "chats": [{"chat": 1, "summary": "A note.", "outcome": "success"}],
        }
    added = re.findall(r"(?m)^Item (\d+) \(.*?\): (.*)", text)
    uncued = re.findall(r"(?m)^Note (\d+) \([^)]*needs cues\)", text)
    operations = [
        {"op": "add", "items": [int(n)], "text": said, "topic": "work", "cues": ["zebra"]}
        for n, said in added
    ]
    return {
        "operations": operations
        + [{"op": "cues", "note": int(n), "cues": ["okapi"]} for n in uncued]
    }


class Model(Server):
    """An OpenAI-compatible endpoint. `reply` gets the text, and returns JSON, text or a status."""

    def __init__(self):
        super().__init__()
        self.reply = diligent
        self.context_chars = float("inf")

    def prompts(self):
        return [body["messages"][-1]["content"] for _, body in self.requests]

    def fact_prompts(self):
        """Return those that are not the ledger's."""
        return [text for text in self.prompts() if "MESSAGES:" not in text]

    def answer(self, path, headers, body):
        assert path == "/v1/chat/completions"
        said = self.reply(body["messages"][-1]["content"])
        if isinstance(said, int):
            return said, {"error": {"message": f"no {body.get('model')} here"}}
        if len(body["messages"][-1]["content"]) > self.context_chars:
            return 400, {"error": {"message": "the request exceeds the available context size"}}
        message = {"content": said if isinstance(said, str) else json.dumps(said)}
        return 200, {
            "choices": [{"message": message, "finish_reason": "stop"}],
            "usage": {"total_tokens": 7},
        }

    def env(self):
        return {
            "CUECARD_LEARN": "1",
            "CUECARD_MODEL_URL": self.url + "/v1",
            "MEMORY_MODEL": "small",
        }
