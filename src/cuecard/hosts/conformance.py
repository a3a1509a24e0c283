"""Never imported: it has mypy check each part against its protocol, as they load by name."""

from __future__ import annotations

from cuecard.hosts.claude import dialect as claude_dialect
from cuecard.hosts.claude import model_command as claude_model_command
from cuecard.hosts.claude import wiring as claude_wiring
from cuecard.hosts.codex import dialect as codex_dialect
from cuecard.hosts.codex import wiring as codex_wiring
from cuecard.hosts.cursor import dialect as cursor_dialect
from cuecard.hosts.cursor import model_command as cursor_model_command
from cuecard.hosts.cursor import wiring as cursor_wiring
from cuecard.hosts.grok import dialect as grok_dialect
from cuecard.hosts.grok import model_command as grok_model_command
from cuecard.hosts.grok import wiring as grok_wiring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.hosts.host import Dialect, ModelCommand, Wiring


DIALECTS: list[Dialect] = [claude_dialect, codex_dialect, cursor_dialect, grok_dialect]
WIRINGS: list[Wiring] = [claude_wiring, codex_wiring, cursor_wiring, grok_wiring]
MODELS: list[ModelCommand] = [claude_model_command, cursor_model_command, grok_model_command]
