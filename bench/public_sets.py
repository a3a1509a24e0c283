"""Loaders for the public data sets. Each yields haystacks: chats, and questions about them."""

from __future__ import annotations

import json
import lzma
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path


@dataclass
class Session:
    id: str
    date: str
    # Each message is who wrote it (`user` or `assistant`) and its text.
    messages: list[tuple[str, str]]


@dataclass
class Haystack:
    sessions: list[Session]
    questions: list[tuple[str, set[str]]]


def _iso(text: str, form: str) -> str:
    return datetime.strptime(text, form).isoformat() + "Z"


def _messages(rows: list[dict[str, str]]) -> list[tuple[str, str]]:
    return [(row["role"], row["content"]) for row in rows]


def locomo(data: Path) -> Iterator[Haystack]:
    """Two people talk: whoever opens a session stands for the user."""
    for sample in json.loads((data / "locomo/locomo-first5.json").read_bytes()):
        talk, sessions = sample["conversation"], []
        for key in filter(re.compile(r"session_\d+").fullmatch, talk):
            roles = {talk[key][0]["speaker"]: "user"}
            said = [
                (roles.get(t["speaker"], "assistant"), f"{t['speaker']}: {t['text']}")
                for t in talk[key]
            ]
            sessions.append(
                Session(key, _iso(talk[key + "_date_time"], "%I:%M %p on %d %B, %Y"), said)
            )
        questions = [
            (
                qa["question"],
                {f"session_{n}" for n in re.findall(r"D:?(\d+):\d+", " ".join(qa["evidence"]))},
            )
            for qa in sample["qa"]
            if qa["category"] != 5
        ]
        yield Haystack(sessions, [question for question in questions if question[1]])


def longmemeval(data: Path) -> Iterator[Haystack]:
    with lzma.open(data / "longmemeval/sample100.json.xz") as file:
        items = json.load(file)
    for item in items:
        if not item["question_id"].endswith("_abs"):
            columns = (item[f"haystack_{name}"] for name in ("session_ids", "dates", "sessions"))
            sessions = {
                name: Session(name, _iso(date, "%Y/%m/%d (%a) %H:%M"), _messages(rows))
                for name, date, rows in zip(*columns)
            }
            yield Haystack(
                list(sessions.values()), [(item["question"], set(item["answer_session_ids"]))]
            )


def devmembench(data: Path) -> Iterator[Haystack]:
    sessions, questions = (
        json.loads((data / f"devmembench/{name}.json").read_bytes())
        for name in ("sessions", "questions")
    )
    yield Haystack(
        [
            Session(
                s["sessionId"], s["metadata"]["date"][:10] + "T12:00:00Z", _messages(s["messages"])
            )
            for s in sessions
        ],
        [
            (q["question"], set(q["haystackSessionIds"]))
            for q in questions
            if q["haystackSessionIds"]
        ],
    )
