import re
from importlib import import_module
from pathlib import Path

from derivations.terms.budget import Budget

PAGE = Path(__file__).parents[2] / "docs/limits.md"


def test_each_limit_in_the_manual_has_the_value_that_it_has_in_the_code():
    tables = re.findall(r"^`(derivations/\S+)\.py`\n\n((?:\|.*\n)+)", PAGE.read_text("utf-8"), re.MULTILINE)
    assert len(tables) == 4
    for file, table in tables:
        holder = Budget() if file.endswith("budget") else import_module(file.replace("/", "."))
        for name, listed in re.findall(r"^\| `(\w+)` \| (.*?) \|", table, re.MULTILINE):
            value = getattr(holder, name)
            assert "; ".join(f"{each:,}" for each in (value if isinstance(value, tuple) else (value,))) == listed, name
