"""The commands that a shell line would run, as a guard's pattern is tried on them."""

from __future__ import annotations

from cuecard.base import shell

# They run the command that follows. With each are its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --chdir",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "command": "",
    "exec": "-a",
    "nohup": "",
    "setsid": "",
    "time": "-f -o",
    "nice": "-n",
    "stdbuf": "-i -o -e",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-a -d -E -I -L -n -P -s",
    "corepack": "",
}
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd")
_EVALUATING = ("eval", "iex", "invoke-expression")
# Options that take no value, so that the next word is the verb.
_SWITCHES = ("--no-", "--paginate", "--bare", "--verbose", "--quiet", "--silent", "--debug")


def in_line(line: str, depth: int = 0) -> list[list[str]]:
    """Return the words of each, with and without its program's folder."""
    found = []
    for command in shell.commands(line, depth):
        words = command.words
        while words:
            program = shell.program_in(words[0])
            # A word with a space in it was quoted: it is a message, and no argument to guard.
            arguments = [word if len(word.split()) == 1 else "…" for word in words[1:]]
            found += [[name, *arguments] for name in {words[0], program, program.lower()}]
            if script := _script(program.lower(), words[1:]):
                found += in_line(script, depth + 1)
            words = _wrapped(program, words[1:])
    return found


def _script(program: str, arguments: list[str]) -> str:
    if program in _EVALUATING:
        return " ".join(arguments)
    if program not in _SHELLS:
        return ""
    for place, word in enumerate(arguments):
        is_short = word.startswith("-") and word[1:].isalpha() and word.islower()
        if word.lower() in ("-command", "/c") or (is_short and "c" in word):
            return " ".join(arguments[place + 1 :])
    return ""


def _wrapped(program: str, words: list[str]) -> list[str]:
    if program not in _WRAPPERS:
        return []
    while words and (words[0][:1] in "-0123456789" or "=" in words[0]):
        if program == "command" and "v" in words[0].lower():
            return []  # It only looks the program up.
        has_value = words[0] in _WRAPPERS[program].split()
        words = words[2:] if has_value else words[1:]
    return words


def verbs_first(words: list[str], verbs: list[str]) -> list[str]:
    """Leave out the options that stand before these verbs, as in `git -C . commit`."""
    kept = words[:1]
    rest = words[1:]
    for verb in verbs:
        while rest and rest[0] != verb and rest[0].startswith(("-", "+")):
            option, *rest = rest
            may_have_value = "=" not in option and not option.startswith(_SWITCHES)
            if may_have_value and rest and rest[0] != verb and not rest[0].startswith("-"):
                rest = rest[1:]
        kept += rest[:1]
        rest = rest[1:]
    return kept + rest
