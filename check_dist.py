"""Fail if dist/cuecard.pyz or a generated file is not what the source builds."""

from __future__ import annotations

import sys
import zipfile
import zlib

import build


def drift() -> list[str]:
    members, generated = build.outputs()
    path = build.ROOT / build.BUNDLE
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            found = {name: archive.read(name) for name in names}
            start = min(info.header_offset for info in archive.infolist())
    except (OSError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        return [f"unreadable: {build.BUNDLE}: {error}"]
    problems = [f"missing: {name}" for name in members if name not in found]
    problems += [
        f"unexpected: {name}" for name in found if name not in members or names.count(name) > 1
    ]
    problems += [
        f"changed: {name}" for name in members if found.get(name, members[name]) != members[name]
    ]
    data = path.read_bytes()
    is_framed = data[:start] == b"#!/usr/bin/env python3\n" and data[-22:-18] == b"PK\5\6"
    if not is_framed or not (problems or data[:-22].endswith(build.build_id(members))):
        problems.append(f"changed: the bytes of {build.BUNDLE} around its members")
    for name, text in generated.items():
        if not (build.ROOT / name).is_file() or (build.ROOT / name).read_bytes() != text.encode():
            problems.append(f"changed: {name} (generated)")
    return problems


if __name__ == "__main__":
    differences = drift()
    print(
        "\n".join([*differences, "Run build.py."]) if differences else f"{build.BUNDLE} is current."
    )
    sys.exit(bool(differences))
