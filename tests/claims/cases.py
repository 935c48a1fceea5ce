"""The labelled claims of the `.toml` files in this folder."""

import tomllib
from pathlib import Path

import pytest


def cases(truth=None):
    return [
        pytest.param(case, id=f"{path.stem}/{case['id']}")
        for path in sorted(Path(__file__).parent.glob("*.toml"))
        for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
        if truth in (None, case["truth"])
    ]
