"""The command with which a host carries on one of its chats."""

from __future__ import annotations

import os
import re
import shlex

from cuecard import hosts
from cuecard.base.errors import CuecardError
from cuecard.base.record import Record
from cuecard.hosts.host import Host

# An id comes from a transcript. One of this shape is neither a flag nor any shell's syntax.
_PLAIN_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*")


class Resume(Record):
    command: str = ""
    caveats: list[str] = []


def of_chat(host_name: str, session: str, workspace: str) -> Resume:
    if host_name not in hosts.NAMES:
        return Resume(caveats=["No command is known that resumes this host's chats."])
    host = hosts.load(host_name)
    if not host.resume_command:
        return Resume(caveats=[f"{host.label} has no command to resume a chat: see its history."])
    if not _PLAIN_ID.fullmatch(session):
        return Resume(caveats=[f"This chat's id is not one that {host.label} resumes."])
    command = f"{host.resume_command} {session}"
    caveats = [host.resume_caveat] if host.resume_caveat else []
    if not _has_transcript(host, session):
        caveats.append(f"{host.label}'s own copy of the chat was not found here, so this may fail.")
    # Hosts look for a chat among those of the folder that they are started in.
    if not (os.path.isabs(workspace) and os.path.isdir(workspace)):
        caveats.append("The folder that it ran in was not found here.")
    elif not os.path.samefile(workspace, os.getcwd()):
        if workspace.isprintable() and "\\" not in workspace:
            command = f"cd {shlex.quote(workspace)} && {command}"
        else:  # Shells differ on how to quote these, and so on every path of Windows.
            caveats.append("Run it in the chat's folder.")
    return Resume(command=command, caveats=caveats)


def _has_transcript(host: Host, session: str) -> bool:
    try:
        return bool(host.transcripts.find(session))
    except CuecardError:
        return False
