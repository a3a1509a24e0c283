"""Reading a shell line well enough to compare its commands, and quoting. Nothing is ever run."""

from __future__ import annotations

from cuecard.base.record import Record

_READ_CHARS = 20_000
_DEEPEST = 8
_USUAL_WORD_CHARS = 80
_SEPARATORS = "&|;\n()"
_WORD_ENDS = " \t\r<>" + _SEPARATORS
_SPECIAL = frozenset(_WORD_ENDS + "`$\"'\\")  # Any other character in a word stands for itself.
# Words that stand before a command, and are none.
_KEYWORDS = ("if", "then", "else", "elif", "while", "until", "do", "!", "{", "time")


class SimpleCommand(Record):
    words: list[str] = []  # Without quotes and redirections.
    variables: list[str] = []  # Set before it, as in `CI=1 make`.

    @property
    def program(self) -> str:
        return program_in(self.words[0])


def program_in(word: str) -> str:
    """Return a program's name, without its folder or the ending that Windows gives it."""
    name = word.replace("\\", "/").rpartition("/")[2]
    return name[:-4].lower() if name.lower().endswith((".exe", ".cmd", ".bat", ".ps1")) else name


class _Reader:
    def __init__(self, text: str, depth: int) -> None:
        self.found: list[SimpleCommand] = []
        self.written: list[str] = []
        self.has_background = False
        self._text = text
        self._depth = depth
        self._at = 0
        self._command = SimpleCommand()
        self._documents: list[str] = []  # The words that end the here-documents of this line.

    def read(self) -> None:
        text = self._text
        while self._at < len(text):
            char = text[self._at]
            if char in " \t\r" or text.startswith("\\\n", self._at):
                self._at += 2 if char == "\\" else 1
            elif char == "#":
                self._at = self._next("\n", self._at)
            elif char in "<>" or text.startswith("&>", self._at):
                self._redirection()
            elif text.startswith(("&&", "|&"), self._at):
                self._at += 1
                self._end_command(char)
            elif char in _SEPARATORS:
                # With no command before it, `&` is PowerShell's way to call one.
                is_after_command = bool(self._command.words) or text[: self._at].endswith(
                    (")", ") ")
                )
                self.has_background |= char == "&" and is_after_command
                self._end_command(char)
            else:
                self._add(self._word())
        self._end_command("")

    def _next(self, mark: str, start: int) -> int:
        found = self._text.find(mark, start)
        return found if found >= 0 else len(self._text)

    def _end_command(self, separator: str) -> None:
        if self._command.words:
            self.found.append(self._command)
        self._command = SimpleCommand()
        self._at += 1
        while separator == "\n" and self._documents and self._at < len(self._text):
            end = self._next("\n", self._at)
            if self._text[self._at : end].strip() == self._documents[0]:
                del self._documents[0]
            self._at = end + 1

    def _add(self, word: str) -> None:
        command = self._command
        if word.isdigit() and self._text[self._at : self._at + 1] in ("<", ">"):
            return  # A file descriptor.
        if command.words:
            command.words.append(word)
        elif "=" in word and word.partition("=")[0].isidentifier():
            command.variables.append(word)
        elif word not in _KEYWORDS:
            command.words.append(word)

    def _redirection(self) -> None:
        start = self._at
        while self._text[self._at : self._at + 1] in ("<", ">", "&", "-", " "):
            self._at += 1
        sign = self._text[start : self._at].rstrip("- ")
        target = self._word()
        if sign == "<<":
            self._documents.append(target)
        elif sign.endswith(">"):
            self.written.append(target)

    def _word(self) -> str:
        text = self._text
        plain, space, _ = text[self._at : self._at + _USUAL_WORD_CHARS].partition(" ")
        if space and _SPECIAL.isdisjoint(plain):
            self._at += len(plain)
            return plain
        word = ""
        is_quoted = False
        while self._at < len(text):
            char = text[self._at]
            if char not in _SPECIAL:
                word += char
                self._at += 1
                continue
            if char == "`" or text.startswith("$(", self._at):
                word += self._substitution()
                continue
            if not is_quoted and char in _WORD_ENDS:
                break
            self._at += 1
            if char == '"':
                is_quoted = not is_quoted
            elif char == "'" and not is_quoted:
                end = self._next("'", self._at)
                word += text[self._at : end]
                self._at = end + 1
            elif char == "\\" and not (word and text[self._at : self._at + 1].isalnum()):
                # Inside a word and before a letter, it is part of a Windows path.
                word += text[self._at : self._at + 1]
                self._at += 1
            else:
                word += char
        return word

    def _substitution(self) -> str:
        """The commands inside it run too."""
        start = self._at
        if self._text[start] == "`":
            end = self._next("`", start + 1)
            inner = self._text[start + 1 : end]
        else:
            end = self._closing(start + 2)
            inner = self._text[start + 2 : end]
        self._at = end + 1
        self.found += commands(inner, self._depth + 1)
        return self._text[start : self._at]

    def _closing(self, start: int) -> int:
        first_line = self._text[start : self._next("\n", start)]
        if "<<" in first_line.partition(")")[0]:
            # A message in a here-document may hold any brackets.
            ending = "".join(first_line.partition("<<")[2].split()[:1]).strip("-'\"\\")
            start = self._next("\n" + ending, start)
        depth = 1
        for at in range(start, len(self._text)):
            depth += {"(": 1, ")": -1}.get(self._text[at], 0)
            if not depth:
                return at
        return len(self._text)


def commands(line: str, depth: int = 0) -> list[SimpleCommand]:
    return _read(line, depth).found if depth <= _DEEPEST else []


def written_files(line: str) -> list[str]:
    """Return the files that output is redirected to."""
    return _read(line, 0).written


def has_background(line: str) -> bool:
    """Say whether the line starts a command, and does not wait for it."""
    return "&" in line and _read(line, 0).has_background


def _read(line: str, depth: int) -> _Reader:
    reader = _Reader(line[:_READ_CHARS], depth)
    reader.read()
    return reader


def quote(word: str) -> str:
    """Quote a word so that POSIX shells and PowerShell read it alike, where they can."""
    if word.isascii() and all(c.isalnum() or c in "/._-:+" for c in word):
        return word
    if "'" not in word:
        return f"'{word}'"
    escaped = word.translate({ord(char): "\\" + char for char in '"$`\\'})
    return f'"{escaped}"'
