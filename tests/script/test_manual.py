import doctest
import re
from pathlib import Path

import derivations

DOCS = Path(__file__).parents[2] / "docs"
MANUAL, REFERENCE = ((DOCS / name).read_text(encoding="utf-8") for name in ("scripts.md", "api.md"))


def test_the_examples_run():
    blocks = re.findall(r"```(python|pycon)\n(.*?)```", MANUAL, re.DOTALL)
    namespace = {}
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for language, code in blocks:
        if language == "python":
            exec(compile(code, "example.py", "exec"), namespace)
        else:
            example = doctest.DocTestParser().get_doctest(code, namespace, "scripts.md", None, 0)
            runner.run(example, clear_globs=False)
            namespace = example.globs
    assert runner.tries > 0
    assert runner.failures == 0


def test_every_public_name_is_listed():
    assert [name for name in derivations.__all__ if not re.search(rf"`{name}\b", MANUAL + REFERENCE)] == []
