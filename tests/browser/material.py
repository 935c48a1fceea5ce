"""Where the things are that the browser tests open."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILT = ROOT / "build" / "docs"
NOTE = Path(__file__).with_name("note.md")
SLIP = '[style*="#B00020" i]'  # the part of a formula that a fix changes
