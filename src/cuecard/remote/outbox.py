"""Uploads that wait on disk until Supermemory has accepted them.

New turns are drafted here before they are stored, and committed after. So a crash between
the two neither loses an upload nor repeats one.
"""

from __future__ import annotations

import os

from cuecard.base import clock, files, jsontext, record_files
from cuecard.base.digest import sha
from cuecard.config.projects import Project
from cuecard.model.chats import Sharing
from cuecard.model.erasures import Erasure
from cuecard.model.jobs import CaptureJob
from cuecard.model.turns import Turn
from cuecard.model.uploads import Message, Upload
from cuecard.remote import deltas
from cuecard.store import layout


def read(path: str) -> Upload:
    return record_files.read(Upload, path)


def save(path: str, upload: Upload) -> None:
    record_files.write(path, upload, durable=True)


def waiting() -> list[str]:
    return layout.OUTBOX.listing(".json")


def refused() -> list[str]:
    return layout.REFUSED_UPLOADS.listing(".json")


def is_committed(path: str) -> bool:
    return not os.path.exists(path.rpartition("_")[0] + ".draft")


def _draft_path(name: str) -> str:
    return layout.OUTBOX.path(name + ".draft")


def _held_path(job: CaptureJob, share: Sharing) -> str:
    chat = f"{job.host} {job.session} {share.account} {share.tag}"
    return layout.HELD_UPLOADS.path(sha(chat, 32) + ".json")


def draft(name: str, job: CaptureJob, turns: list[Turn], project: Project) -> None:
    """Set down what a job will upload, keeping what an interrupted try had."""
    if not job.share:
        return
    earlier = read(_draft_path(name))
    parts = earlier.parts or read(_held_path(job, job.share)).parts
    parts += [part for part in deltas.messages_of(job, job.share, turns) if part not in parts]
    if not parts:
        return
    drafted = Upload(
        account=job.share.account,
        tag=job.share.tag,
        at=earlier.at or clock.iso(),
        session=job.session,
        host=job.host,
        workspace=job.workspace,
        project=project.tag,
        name=project.name,
        parts=parts,
    )
    save(_draft_path(name), drafted)


def commit(name: str, job: CaptureJob) -> None:
    if not (job.share and os.path.exists(_draft_path(name))):
        return
    drafted = read(_draft_path(name))
    documents: list[list[Message]] = []
    held = drafted.parts
    if job.completed:
        documents, held = deltas.split(drafted.parts, job.share, drafted.at)
    for number, parts in enumerate(documents):
        document = drafted.replace(parts=parts, id=_document_id(job, number, parts))
        save(layout.OUTBOX.path(f"{name}_{number:04d}.json"), document)
    if held:
        save(_held_path(job, job.share), drafted.replace(parts=held))
    else:
        files.remove(_held_path(job, job.share))
    files.remove(_draft_path(name))


def _document_id(job: CaptureJob, number: int, parts: list[Message]) -> str:
    generation = job.turn or sha(jsontext.dumps([part.to_json() for part in parts]), 32)
    if number:
        generation += f":{number}"
    return "cursor:capture:" + sha(f"{job.session}:{generation}")


def set_aside(path: str, why: str) -> None:
    if not os.path.exists(path):
        return  # It was forgotten meanwhile.
    target = files.move_into(layout.REFUSED_UPLOADS.path(), path)
    upload = read(target)
    if upload.id:
        save(target, upload.replace(why=why))


def erase(erasure: Erasure) -> None:
    for path in files.beneath(layout.OUTBOX.path()):
        upload = read(path)
        kept = [part for part in upload.parts if part.turn not in erasure.turns]
        if erasure.takes_chat(upload.session, upload.project):
            files.remove(path)
        elif kept != upload.parts:
            save(path, upload.replace(parts=kept))
