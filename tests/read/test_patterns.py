"""A phrase skips the texts that lack its words. That must never cost a match."""

import random
import re
from pathlib import Path

from derivations.read.prose import Relates, Says, Tells, masked, phrases, sentences
from derivations.read.prose.chances import Chance
from derivations.read.prose.patterns import Phrase

ATOMS = ("a", "ab", "b ", "§", r"\w", "[ab]", "[^§]", ".")
GROUPS = ("({})", "(?:{})", "(?={})", "(?!{})", "(?:{}|{})", "(?:{}|)")
REPEATS = ("", "", "", "?", "*", "+", "{0,2}", "{1,2}", "*?")


def pattern(rng, depth):
    def piece():
        if depth and rng.random() < 0.4:
            return rng.choice(GROUPS).format(pattern(rng, depth - 1), pattern(rng, depth - 1))
        return rng.choice(ATOMS)

    return "".join(piece() + rng.choice(REPEATS) for _ in range(rng.randint(1, 3)))


def assert_loses_nothing(phrase, texts):
    assert [text for text in texts if phrase.search(text)] == list(filter(phrase.compiled.search, texts))


def test_random_patterns():
    rng = random.Random(0)
    texts = ["".join(rng.choices("ab §", k=rng.randint(0, 4))) for _ in range(60)]
    for _ in range(500):
        assert_loses_nothing(Phrase("|".join(pattern(rng, 2) for _ in range(rng.randint(1, 2)))), texts)


def test_the_tables_on_the_notes_of_the_tests():
    notes = "\n".join(path.read_text("utf-8") for path in Path(__file__).parents[1].glob("documents/*.cases"))
    words = re.sub(r"\$[^$]+\$", "FORMULA", re.sub(r"\$\$[^$]+\$\$", "DISPLAY", notes))
    texts = sorted({masked(each).replace("formula", "§").replace("display", "¶") for each in sentences([words])})
    rows = [each for table in (Tells, Relates, Chance) for row in table for each in row.patterns]
    lone = [each for each in vars(phrases).values() if isinstance(each, Phrase)]
    assert len(texts) > 100
    for phrase in (*rows, *lone, *(row.pattern for row in Says)):
        assert_loses_nothing(phrase, texts)
