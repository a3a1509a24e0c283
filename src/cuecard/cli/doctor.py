"""`doctor`."""

from __future__ import annotations

from argparse import Namespace

from cuecard.cli import checks, output
from cuecard.core.redact import redact

_STYLES = {"ok": "good", "warn": "warn", "FAIL": "bad"}


def run(args: Namespace) -> int:
    found = []
    for finding in checks.findings():
        found.append(finding._replace(detail=redact(finding.detail)))
        if not args.json:
            output.say(
                f"{finding.check}: {found[-1].detail}",
                label=finding.status.ljust(4),
                style=_STYLES[finding.status],
            )
            if finding.fix:
                output.say(f"     fix: {finding.fix}")
    is_fine = all(finding.status != "FAIL" for finding in found)
    if args.json:
        output.as_json({"ok": is_fine, "checks": [finding._asdict() for finding in found]})
    return int(not is_fine)
