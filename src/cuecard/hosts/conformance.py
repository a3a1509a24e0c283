"""Never imported: it has mypy check each part against its protocol, as they load by name."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    import cuecard.hosts.claude.dialect
    import cuecard.hosts.claude.model_command
    import cuecard.hosts.claude.wiring
    import cuecard.hosts.codex.dialect
    import cuecard.hosts.codex.wiring
    import cuecard.hosts.copilot.dialect
    import cuecard.hosts.copilot.model_command
    import cuecard.hosts.copilot.wiring
    import cuecard.hosts.cursor.dialect
    import cuecard.hosts.cursor.model_command
    import cuecard.hosts.cursor.wiring
    import cuecard.hosts.gemini.dialect
    import cuecard.hosts.gemini.model_command
    import cuecard.hosts.gemini.wiring
    import cuecard.hosts.grok.dialect
    import cuecard.hosts.grok.model_command
    import cuecard.hosts.grok.wiring
    import cuecard.hosts.opencode.dialect
    import cuecard.hosts.opencode.model_command
    import cuecard.hosts.opencode.wiring
    import cuecard.hosts.vscode.dialect  # noqa: F401
    from cuecard.hosts import claude, codex, copilot, cursor, gemini, grok, opencode, vscode
    from cuecard.hosts.host import Dialect, ModelCommand, Wiring

    PARTS: list[tuple[Dialect, Wiring | None, ModelCommand | None]] = [
        (claude.dialect, claude.wiring, claude.model_command),
        (codex.dialect, codex.wiring, None),
        (copilot.dialect, copilot.wiring, copilot.model_command),
        (cursor.dialect, cursor.wiring, cursor.model_command),
        (gemini.dialect, gemini.wiring, gemini.model_command),
        (grok.dialect, grok.wiring, grok.model_command),
        (opencode.dialect, opencode.wiring, opencode.model_command),
        (vscode.dialect, None, None),
    ]
