"""The rules that keep the passes apart."""

import ast
import re
from pathlib import Path

import pytest

from derivations.report.codes import Code

ROOT = Path(__file__).parents[2]
PASSES = {
    path.relative_to(ROOT).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for path in sorted((ROOT / "derivations/documents").rglob("*.py"))
    if path.parent.name != "documents"
    or path.stem in ("checking", "environment", "obligation", "policy", "reporting", "standing", "weighing")
}


def nodes(name, kind):
    return [node for node in ast.walk(PASSES[name]) if isinstance(node, kind)]


@pytest.mark.parametrize("name", PASSES)
def test_only_read_looks_inside_a_syntax_tree(name):
    assert not {node.attr for node in nodes(name, ast.Attribute)} & {"bare", "is_a"}
    assert not [node for node in nodes(name, ast.Subscript) if getattr(node.value, "attr", "") == "parts"]
    imported = {node.module for node in nodes(name, ast.ImportFrom)}
    assert not imported & {"derivations.read.formula", "derivations.read.meaning.names"}


@pytest.mark.parametrize("name", PASSES)
def test_no_branch_reads_a_message(name):
    assert "re" not in {alias.name for node in nodes(name, ast.Import) for alias in node.names}
    compared = (part for node in nodes(name, ast.Compare) for part in (node.left, *node.comparators))
    assert not {getattr(part, "attr", "") for part in compared} & {"reason", "words", "label"}


@pytest.mark.parametrize("name", PASSES)
def test_only_the_policy_makes_a_finding(name):
    makes = any(getattr(node.func, "id", "") == "Finding" for node in nodes(name, ast.Call))
    assert makes == name.endswith("/policy.py")


def test_the_manual_lists_every_code():
    rows = re.findall(r"^\| `([a-z-]+)` \| (.+?) \| (.+?) \|$", (ROOT / "docs/codes.md").read_text("utf-8"), re.M)
    assert rows == [(code.value, code.title, code.help) for code in Code]
