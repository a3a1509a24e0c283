"""Choosing among the copies of the plugin that hosts keep."""

import glob
import os
import re


def among(bundles):
    return max(bundles, key=_age_rank)


def _age_rank(bundle):
    """Rank a copy by its manifest's version, then its folder's, then its date."""
    root = os.path.dirname(os.path.dirname(bundle))
    versions = []
    for manifest in glob.glob(glob.escape(root) + "/.c*-plugin/plugin.json"):
        with open(manifest, errors="replace") as file:
            versions += re.findall(r'"version": *"([0-9.]+)', file.read())
    in_name = re.findall(r"^v?[0-9]+\.[0-9.]+", os.path.basename(root))
    return _numbers(versions), _numbers(in_name), os.path.getmtime(bundle)


def _numbers(versions):
    return [int(part) for part in re.findall("[0-9]+", "".join(versions[:1]))]
