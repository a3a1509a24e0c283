"""Using a host's own command line as a model: no tools, and a time limit."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile

from cuecard import hosts
from cuecard.base import files, process
from cuecard.base.errors import CuecardError, explain
from cuecard.base.jsontext import as_dict, first_str
from cuecard.base.limits import MB
from cuecard.base.record import Record
from cuecard.base.redact import clean
from cuecard.base.text import one_line
from cuecard.hosts.host import ModelCall
from cuecard.learn import providers
from cuecard.learn.readers import Provider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.config.settings import Settings
    from cuecard.hosts.host import Host, ModelCommand


_KEY_VARIABLES = ("SUPERMEMORY_API_KEY", "CUECARD_MODEL_KEY")
_LISTING_SECONDS = 30
_INVISIBLE = "\u200b"
# The system prompt is a command-line argument, so the real one travels with the text.
_SYSTEM = (
    "You have no tools. Follow the instructions at the top of the message, and answer with JSON "
    "only."
)


class _Output(Record):
    status: int
    out: str
    err: str


def ask(
    host: Host,
    model: ModelCommand,
    settings: Settings,
    text: str,
    *,
    provider: Provider,
    workspace: str,
) -> tuple[str, int]:
    """Return the answer and the tokens used."""
    env = _environment(model, providers.environment(host, model, provider, workspace))
    folder = os.path.realpath(tempfile.mkdtemp(prefix=process.SCRATCH_PREFIX))
    seconds = settings.model_timeout_ms / 1000

    def ask_program(words: list[str]) -> str:
        return _run(model, words, folder, env, "", min(_LISTING_SECONDS, seconds)).out

    # Hosts put the file in the place of any `@path`, unredacted. This stops them.
    text = text.replace("@", "@" + _INVISIBLE)
    prompt_file = os.path.join(folder, "prompt.txt")
    call = ModelCall(
        folder=folder,
        prompt_file=prompt_file,
        system=_SYSTEM,
        settings=settings,
        workspace=workspace,
        env=env,
        chat_model=provider.model,
        is_chats_endpoint=provider.has_endpoint,
        wanted_model=settings.model_for(host.name),
        ask_program=ask_program,
    )
    try:
        files.write(prompt_file, text, durable=False)
        words = model.arguments(call)
        output = _run(model, words, folder, env, text, seconds)
        if _deserves_second_try(host, output):
            other_words = model.arguments(call.replace(is_second_try=True))
            if other_words != words:
                output = _run(model, other_words, folder, env, text, seconds)
        return _read(host, model, output)
    except OSError as error:
        raise CuecardError(f"cannot run {host.label}: {explain(error)}") from error
    finally:
        # `forget` would miss the host's transcript of this call.
        for path in [folder, *model.leftovers(call)]:
            shutil.rmtree(path, ignore_errors=True)


def _deserves_second_try(host: Host, output: _Output) -> bool:
    word = host.second_try_after
    return bool(output.status and word) and word in (output.err + output.out).lower()


def caveats(model: ModelCommand) -> list[str]:
    """Return what would keep this command from working in the background."""
    env = _environment(model, dict(os.environ))

    def ask_program(words: list[str]) -> str:
        return _run(model, words, tempfile.gettempdir(), env, "", _LISTING_SECONDS).out

    return model.caveats(ask_program)


def _environment(model: ModelCommand, given: dict[str, str]) -> dict[str, str]:
    # The worker inherits these from the chat that started it; our call is no part of that chat.
    unwanted = set(_KEY_VARIABLES)
    for host in hosts.every():
        unwanted.update([host.workspace_variable, host.session_variable, *host.chat_variables])
    env = {name: value for name, value in given.items() if name not in unwanted}
    return {**env, **model.ENV, process.CHILD_MARKER: "1"}


def _run(
    model: ModelCommand,
    words: list[str],
    folder: str,
    env: dict[str, str],
    text: str,
    seconds: float,
) -> _Output:
    command = model.program() + words
    env = {**env, "PWD": folder}
    # Files rather than pipes, which a child of the host could hold open.
    with contextlib.ExitStack() as stack:
        feed, out, err = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
        feed.write(text.encode("utf-8", "replace"))
        feed.seek(0)
        child = subprocess.Popen(
            command, cwd=folder, env=env, stdin=feed, stdout=out,
            stderr=err, start_new_session=True, creationflags=process.NO_WINDOW | process.NEW_GROUP,
        )  # fmt: skip
        try:
            status = child.wait(seconds)
        except subprocess.TimeoutExpired:
            raise CuecardError(
                f"{os.path.basename(command[0])} gave no answer in {seconds:g} s"
            ) from None
        finally:
            _end_tree(child)
        out.seek(0)
        err.seek(0)
        return _Output(
            status=status, out=files.decode(out.read(4 * MB)), err=files.decode(err.read(MB))
        )


def _end_tree(child: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        command = [process.find_program("taskkill"), "/F", "/T", "/PID", str(child.pid)]
        subprocess.run(command, capture_output=True, check=False, creationflags=process.NO_WINDOW)
    else:
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def _read(host: Host, model: ModelCommand, output: _Output) -> tuple[str, int]:
    reply = model.answer(output.out)
    text = first_str(reply, "text")
    if output.status or reply.get("is_error") or not text:
        said = one_line(clean(text or output.err or output.out, 2000))[-200:]
        raise CuecardError(f"{host.label} gave no answer (exit status {output.status}): {said}")
    tokens = 0
    for key, number in as_dict(reply.get("usage")).items():
        # Each host spells its input and output counts its own way.
        if isinstance(number, int) and "put" in key.lower() and "token" in key.lower():
            tokens += number
    return re.sub(rf"(?i)@(?:{_INVISIBLE}|\\u200b)", "@", text), tokens
