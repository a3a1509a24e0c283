"""Build dist/cuecard.pyz, and the files that are generated beside it."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from shiv import builder
from shiv.bootstrap.environment import Environment

ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(ROOT / "src"))

from bundle import host_files  # noqa: E402

BUNDLE = "dist/cuecard.pyz"
BESIDE = ("start.py", "launch.sh")  # Shipped next to the zipapp, and in it.
LOCK = ROOT / "bundle" / "requirements.lock"
_DATE = (2020, 1, 1, 0, 0, 0)


def _download(folder: Path) -> list[Path]:
    pure = ["--only-binary=:all:", "--platform=any", "--python-version=3.10", "--implementation=py"]
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--require-hashes", *pure]
    done = subprocess.run(
        [*pip, "-r", str(LOCK), "-d", str(folder)], capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(f"cannot fetch what {LOCK.name} names:\n{done.stderr[-1500:]}")
    return sorted(folder.glob("*.whl"))


def _stage(scratch: Path) -> Path:
    site = scratch / "site-packages"
    for wheel in _download(scratch / "wheels"):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(
                site, [name for name in archive.namelist() if not name.endswith("/RECORD")]
            )
    shutil.copytree(
        ROOT / "src" / "cuecard",
        site / "cuecard",
        ignore=shutil.ignore_patterns("__pycache__", ".*"),
    )
    shutil.copy(ROOT / "bundle" / "pydantic_core.py", site)
    return site


def _members(scratch: Path, generated: dict[str, str]) -> dict[str, bytes]:
    """Pack with shiv, then put in our own start-up, which skips shiv's once it is unpacked."""
    packed = scratch / "shiv.pyz"
    settings = Environment(
        built_at="2020-01-01 00:00:00",
        shiv_version="1.0.8",
        build_id="-",
        entry_point="cuecard.__main__:main",
    )
    builder.create_archive(
        [_stage(scratch)], packed, "/usr/bin/env python3", "_bootstrap:bootstrap", settings
    )
    with zipfile.ZipFile(packed) as archive:
        members = {name: archive.read(name) for name in archive.namelist() if name != "__main__.py"}
    # The SDK reads its own version, and from a zip Python finds metadata only at the top.
    sdk = next(
        name
        for name in members
        if name.startswith("site-packages/supermemory-") and name.endswith("METADATA")
    )
    members[sdk.removeprefix("site-packages/")] = members[sdk]
    for name, text in generated.items():
        if name.startswith((*host_files.AGENT_FOLDERS, ".cursor-plugin/plugin.json")):
            members["plugin/" + name] = text.encode()
    for path in (
        LOCK,
        *(ROOT / "bundle").glob("_[a-z]*.py"),
        *(ROOT / "bundle" / name for name in BESIDE),
        ROOT / "LICENSE",
        ROOT / "THIRD_PARTY_NOTICES.md",
        ROOT / "licenses" / "markdown-it.txt",
        ROOT / "licenses" / "shiv.txt",
    ):
        members[path.name] = path.read_bytes()
    members["__main__.py"] = (ROOT / "bundle" / "zip_main.py").read_bytes()
    return dict(sorted(members.items()))


def build_id(members: dict[str, bytes]) -> bytes:
    """Name a build's cache. It is the last member's comment, which `start.py` can read cheaply.

    The zip itself must have no comment: before 3.8, Python would not know it for a zip.
    """
    return hashlib.sha256(repr(members).encode()).hexdigest()[:16].encode()


def outputs() -> tuple[dict[str, bytes], dict[str, str]]:
    """Return the zipapp's members, and the generated files."""
    generated = host_files.generate(ROOT)
    with tempfile.TemporaryDirectory() as scratch:
        members = _members(Path(scratch), generated)
    for name, content in members.items():
        if ".dist-info/licenses/LICENSE" in name:
            generated[f"licenses/{name.split('/')[1].partition('-')[0]}.txt"] = content.decode()
    for name in BESIDE:
        generated[f"dist/{name}"] = members[name].decode()
    return members, generated


def main() -> None:
    members, generated = outputs()
    for name, text in generated.items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_bytes(text.encode())
    (ROOT / BUNDLE).parent.mkdir(exist_ok=True)
    with (ROOT / BUNDLE).open("wb") as file:
        builder.write_file_prefix(file, "/usr/bin/env python3")
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in members.items():
                info = zipfile.ZipInfo(name, _DATE)
                info.create_system = 3  # Unix, wherever it is built.
                info.external_attr = 0o100644 << 16
                archive.writestr(info, content, zipfile.ZIP_DEFLATED)
            archive.infolist()[-1].comment = build_id(members)
    (ROOT / BUNDLE).chmod(0o755)
    print(f"{BUNDLE}: {len(members)} members, {(ROOT / BUNDLE).stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
