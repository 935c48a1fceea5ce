"""Start-up, and growth with the length of a document, each in a process of its own."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ONE_STEP = r"Let $a, b \in \mathbb{R}$." + "\n\n$$(a + b)^2 = a^2 + 2 a b + b^2$$\n"
SECTION = r"""
## Part NUMBER

Let $X \in \mathbb{R}^{N \times d}$. Let $y \in \mathbb{R}^{N}$. Let $w \in \mathbb{R}^{d}$.
Define $L := \|X w - y\|^2 + NUMBER \|w\|^2$. Then

$$\nabla_w L = 2 X^T (X w - y) + 2 \cdot NUMBER w = 2 (X^T X + NUMBER I) w - 2 X^T y$$
"""


def measure(*arguments, repeats):
    """The least wall time and CPU time in seconds, and the least peak of memory in MB."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{' '.join(arguments)} failed")
        runs.append((time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return map(min, zip(*runs, strict=True))


def report():
    def row(name, *arguments, repeats=7):
        wall, cpu, megabytes = measure(*arguments, repeats=repeats)
        print(f"| {name} | {wall:.2f} | {cpu:.2f} | {megabytes:.0f} |", flush=True)

    print("| run | wall, s | CPU, s | MB |\n| --- | --: | --: | --: |")
    row("`import sympy`", "-c", "import sympy")
    with tempfile.TemporaryDirectory() as folder:
        note = Path(folder, "note.md")
        check = ("-m", "derivations", "check", "--strict", str(note))
        note.write_text(ONE_STEP)
        row("`check`, one step", *check)
        for sections in (100, 1000):
            note.write_text("".join(SECTION.replace("NUMBER", str(number + 2)) for number in range(sections)))
            row(f"`check`, {2 * sections} steps", *check, repeats=2)
        row("`regenerate`", "-m", "derivations", "regenerate", "--out", folder, repeats=2)
