"""`doctor`."""

from __future__ import annotations

import os
from argparse import Namespace

from cuecard.base.redact import redact
from cuecard.cli import output
from cuecard.doctor import checks
from cuecard.doctor.findings import Finding

_STYLES = {"ok": "good", "warn": "warn", "FAIL": "bad"}


def run(args: Namespace) -> int:
    found = []
    for finding in checks.run_all(os.getcwd()):
        finding.detail = redact(finding.detail)
        found.append(finding)
        if not args.json:
            _show(finding)
    is_fine = all(finding.status != "FAIL" for finding in found)
    if args.json:
        output.as_json({"ok": is_fine, "checks": [finding.to_json() for finding in found]})
    return int(not is_fine)


def _show(finding: Finding) -> None:
    label = finding.status.ljust(4)
    output.say(f"{finding.check}: {finding.detail}", label=label, style=_STYLES[finding.status])
    if finding.fix:
        output.say(f"     fix: {finding.fix}")
