"""A host in a terminal, as a person uses it. Each terminal has a tmux server of its own."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from turn import Turn

_ENTER_SECONDS = 2


class Terminal:
    """Types and reads the screen. It waits for what it expects, and never for a fixed time."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._socket = Path(turn.env["TMPDIR"]) / "tmux"
        self._is_open = False

    def open(self, args: list[str]) -> None:
        """Start the host."""
        # The screen outlives the host, to show why it ended.
        keep_screen = ["set-option", "-g", "remain-on-exit", "on"]
        window = ["new-session", "-d", "-x", "160", "-y", "100", "-c", str(self._turn.cwd)]
        self._tmux(*keep_screen, ";", *window, self._turn.binary, *args)
        self._is_open = True

    def close(self) -> None:
        """End this terminal's tmux server, and the host if it still runs."""
        if self._is_open:
            self._tmux("kill-server")
        self._is_open = False

    def screen(self) -> str:
        """Return what is shown."""
        return self._tmux("capture-pane", "-p", "-J").rstrip()

    def wait_until(self, condition: Callable[[], object]) -> None:
        """Fail with the screen if the condition never holds."""
        if not _comes_true(condition, self._turn.timeout):
            raise TimeoutError(f"waited in vain, at this screen:\n{self.screen()}")

    def wait_for(self, text: str) -> None:
        """Wait until the screen shows a text."""
        self.wait_until(lambda: text in self.screen())

    def press(self, key: str) -> None:
        """Press a key, by tmux's name for it."""
        self._tmux("send-keys", key)

    def submit(self, text: str, *, until: Callable[[], object]) -> None:
        """Type a line, and press Enter until it is taken: a quick one may pass for a paste's."""
        self._tmux("send-keys", "-l", text)
        self.wait_for(text)
        for _ in range(int(self._turn.timeout / _ENTER_SECONDS)):
            self.press("Enter")
            if _comes_true(until, _ENTER_SECONDS):
                return
        raise TimeoutError(f"{text!r} was not taken, at this screen:\n{self.screen()}")

    def has_ended(self) -> bool:
        """Say whether the host has exited."""
        return self._tmux("display-message", "-p", "#{pane_dead}").strip() == "1"

    def _tmux(self, *args: str) -> str:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(self._socket), *args]
        return subprocess.check_output(command, env=self._turn.env, encoding="utf-8")


def _comes_true(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True
