"""Notes for the tests of the command, and the command as a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

GIVEN = "Let $a, b \\in \\mathbb{R}$.\n\n"
TRUE = GIVEN + "$$(a+b)^2 = a^2 + 2ab + b^2$$\n"
WRONG = GIVEN + "$$(a-b)^2 = a^2 + 2ab + b^2$$\n"
UNREAD = GIVEN + "$$a + b = \\foo + 1$$\n"
WRONG_ROW = GIVEN + (
    "\\begin{align}\n(a-b)^2 &= (a-b)(a-b) \\\\\n        &= a^2 + 2ab + b^2 \\\\\n"
    "        &= b^2 - 2ab + a^2\n\\end{align}\n"
)
SUSPECT = "We get\n\n$$(u + v)^T W (u + v) = u^T W u + u^T W v - v^T W u + v^T W v$$\n"
UNDECIDED = GIVEN + r"$$a + b = a^2 + \foo$$" + "\n"
NEEDS_A_GIVEN = "For the matrix $S$ we get\n\n$$\\nabla_x (x^T S x) = 2 S x$$\n"


def squares(count, start=2):
    """A note of so many true steps, no two alike."""
    rows = (f"Also\n\n$$(a + {n} b)^2 = a^2 + {2 * n} ab + {n * n} b^2$$\n\n" for n in range(start, start + count))
    return GIVEN + "".join(rows)


def notebook(text):
    cells = [{"cell_type": "code", "source": ["1"]}, {"cell_type": "markdown", "source": text.splitlines(True)}]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1)


def start(*arguments, python=("-m", "derivations"), **options):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": environment} | options
    return subprocess.Popen([sys.executable, *python, *arguments], **options)
