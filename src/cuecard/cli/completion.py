"""`completion`: scripts for the shells, made from the table of commands."""

from __future__ import annotations

from argparse import Namespace

from cuecard.cli import commands


def _words() -> dict[str, str]:
    """Return what may follow each command: its flags, and any fixed choices."""
    found = {}
    for name, command in commands.COMMANDS.items():
        words = []
        for argument, details in command.arguments:
            words += [argument] if argument.startswith("-") else []
            words += details.get("choices", ())
        found[name] = " ".join([*words, "--help"])
    return found


def _choice(position: str) -> list[str]:
    """The part that bash and zsh share: it sets `offered`."""
    cases = [f'    {name}) offered="{words}" ;;' for name, words in _words().items()]
    names = " ".join(commands.COMMANDS)
    return ['  case "$chosen" in', *cases, "  esac", f'  (( {position} )) && offered="{names}"']


def _bash() -> list[str]:
    return [
        "_cuecard() {",
        "  local offered chosen=${COMP_WORDS[1]}",
        *_choice("COMP_CWORD == 1"),
        '  COMPREPLY=($(compgen -W "$offered" -- "${COMP_WORDS[COMP_CWORD]}"))',
        "}",
        "complete -o default -F _cuecard cuecard",
    ]


def _zsh() -> list[str]:
    return [
        "_cuecard() {",
        "  local offered chosen=${words[2]}",
        *_choice("CURRENT == 2"),
        "  compadd -- ${=offered} || _files",
        "}",
        "compdef _cuecard cuecard",
    ]


def _fish() -> list[str]:
    lines = [f'complete -c cuecard -f -n __fish_use_subcommand -a "{" ".join(commands.COMMANDS)}"']
    for name, words in _words().items():
        lines.append(f'complete -c cuecard -n "__fish_seen_subcommand_from {name}" -a "{words}"')
    return lines


def run(args: Namespace) -> None:
    print("\n".join({"bash": _bash, "zsh": _zsh, "fish": _fish}[args.shell]()))
