"""One model reply, rendered in each provider's wire format."""

from __future__ import annotations

import json
import uuid
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

DEFAULT_TEXT = "Done."


@dataclass
class Reply:
    """One model answer: a tool call if `tool` is set, else text."""

    text: str = DEFAULT_TEXT
    tool: str = ""
    args: Json = field(default_factory=dict)
    code: str = ""  # Free-form input in place of `args`, for Codex's `exec` tool.
    input_tokens: int = 10
    is_held: bool = False  # It is never sent.
    key: str = field(default_factory=lambda: uuid.uuid4().hex[:16])


def anthropic(reply: Reply, model: str) -> tuple[Json, list[Json]]:
    """Render a reply as an Anthropic message: whole, and as stream events."""
    block: Json
    if reply.tool:
        block = {"type": "tool_use", "id": f"toolu_{reply.key}", "name": reply.tool}
        start, block = {**block, "input": {}}, {**block, "input": reply.args}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.args)}
    else:
        block = {"type": "text", "text": reply.text}
        start = {**block, "text": ""}
        delta = {"type": "text_delta", "text": reply.text}
    stop = {
        "stop_reason": "tool_use" if reply.tool else "end_turn",
        "stop_sequence": None,
    }
    usage = {"input_tokens": reply.input_tokens, "output_tokens": 5}
    head = {
        "id": f"msg_{reply.key}",
        "type": "message",
        "role": "assistant",
        "model": model,
    }
    opening: Json = {**head, "content": [], "stop_reason": None, "usage": usage}
    return {**head, **stop, "content": [block], "usage": usage}, [
        {"type": "message_start", "message": opening},
        {"type": "content_block_start", "index": 0, "content_block": start},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def chat(reply: Reply, model: str) -> tuple[Json, list[Json]]:
    """Render a reply as a chat completion: whole, and as stream chunks."""
    message: Json = {"role": "assistant", "content": reply.text}
    if reply.tool:
        function = {"name": reply.tool, "arguments": json.dumps(reply.args)}
        call = {"index": 0, "id": f"call_{reply.key}", "type": "function"}
        message |= {"content": None, "tool_calls": [{**call, "function": function}]}
    end = {"index": 0, "finish_reason": "tool_calls" if reply.tool else "stop"}
    usage = {
        "prompt_tokens": reply.input_tokens,
        "completion_tokens": 5,
        "total_tokens": reply.input_tokens + 5,
    }
    head = {"id": f"chatcmpl-{reply.key}", "created": 0, "model": model}
    chunk = {**head, "object": "chat.completion.chunk"}
    whole = {**head, "object": "chat.completion", "usage": usage}
    return {**whole, "choices": [{**end, "message": message}]}, [
        {**chunk, "choices": [{"index": 0, "delta": message}]},
        {**chunk, "choices": [{**end, "delta": {}}], "usage": usage},
    ]


def responses(reply: Reply, model: str) -> tuple[Json, list[Json]]:
    """Render a reply as a Responses object: whole, and as stream events."""
    item: Json = {"status": "completed"}
    if reply.code:
        item |= {
            "type": "custom_tool_call",
            "id": f"ctc_{reply.key}",
            "name": reply.tool,
        }
        item |= {"call_id": f"call_{reply.key}", "input": reply.code}
    elif reply.tool:
        item |= {"type": "function_call", "id": f"fc_{reply.key}", "name": reply.tool}
        item |= {"call_id": f"call_{reply.key}", "arguments": json.dumps(reply.args)}
    else:
        item |= {"type": "message", "id": f"msg_{reply.key}", "role": "assistant"}
        item["content"] = [{"type": "output_text", "text": reply.text, "annotations": []}]
    usage = {
        "input_tokens": reply.input_tokens,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens": 5,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": reply.input_tokens + 5,
    }
    head = {
        "id": f"resp_{reply.key}",
        "object": "response",
        "created_at": 0,
        "model": model,
    }
    opening = {**head, "status": "in_progress", "output": []}
    whole = {**head, "status": "completed", "output": [item], "usage": usage}
    events: list[Json] = [
        {"type": "response.created", "response": opening},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole},
    ]
    return whole, [{**event, "sequence_number": n} for n, event in enumerate(events)]


def gemini(reply: Reply, model: str) -> tuple[Json, list[Json]]:
    """Render a reply as a Gemini response: whole, and as a stream of one chunk."""
    call = {"id": f"call_{reply.key}", "name": reply.tool, "args": reply.args}
    part: Json = {"functionCall": call} if reply.tool else {"text": reply.text}
    content = {"role": "model", "parts": [part]}
    whole = {
        "responseId": reply.key,
        "candidates": [{"index": 0, "content": content, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": reply.input_tokens,
            "candidatesTokenCount": 5,
            "totalTokenCount": reply.input_tokens + 5,
        },
    }
    return whole, [whole]


DIALECTS = {
    "messages": anthropic,
    "completions": chat,
    "responses": responses,
    "generateContent": gemini,
    "streamGenerateContent": gemini,
}
