"""What a heading begins: a chapter, an example, an exercise, a theorem or its proof."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ..scan import Heading

_MANY_CHAPTERS = 10
_CHAPTER = re.compile(r"(?:lecture|chapter|week|lesson|unit|tutorial)\W+\d|第.{1,3}[章讲]")
_OF_A_PAPER = re.compile(r"\W*[\d.]*\s*(?:conclusion|related work|experiment|discussion)")
_FOR_ALL_CHAPTERS = re.compile(r"notation|preliminar|convention|background|符号")
_EXAMPLE = re.compile(r"\W*[\d.]*\s*(?:(?:an?|worked|numerical) )*examples?\b|例")
_PROOF_OF = re.compile(r"\W*[\w.]*?\s*proof of (.*\b(?:theorem|lemma|proposition|corollary|claim).+)")
_THEOREM = re.compile(r"(?:theorem|lemma|proposition|corollary|claim)\W+[a-z]?[\d.]*\d")


def chapter_level(headings: Sequence[Heading], is_latex: bool) -> int | None:
    """The level whose headings each begin a text of its own. The sections of a paper share one setting."""
    counts = Counter(each.level for each in headings)
    level = min((level for level, count in counts.items() if count > 1), default=None)
    if is_latex and level == 1:
        return level
    divided = sum(each.level == level and each.level < following.level for each, following in pairwise(headings))
    is_paper = any(each.level == level and _OF_A_PAPER.match(each.title.lower()) for each in headings)
    return level if divided >= _MANY_CHAPTERS and not is_paper else None


def is_chapter(title: str) -> bool:
    return bool(_CHAPTER.match(title))


def is_for_all_chapters(title: str) -> bool:
    return bool(_FOR_ALL_CHAPTERS.search(title))


def is_example(title: str) -> bool:
    return bool(_EXAMPLE.match(title))


def proved_in(title: str) -> str:
    """Of "proof of lemma 2", the words that name what it proves."""
    return found[1] if (found := _PROOF_OF.match(title)) else ""


def theorem_named(title: str) -> str:
    return found[0] if (found := _THEOREM.match(title)) else ""


def mentions(title: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w:-]){re.escape(name)}(?![\w:-]|\.\d)", title))
