"""Seeded changes to a note that must change no verdict, or must never hide a slip."""

import re
from random import Random

import pytest

from derivations import check_notes
from derivations.check import Options
from derivations.documents.checking import check_document
from derivations.documents.jobs import in_turn
from derivations.read.scan import scan_text

# Capitals in angle brackets stand for declared or bound letters. Each note has proved steps, and most a slip.
NOTES = (
    r"""Let $<A>_<I> \sim \mathcal{N}(0, 1)$ be i.i.d., for $<I> = 1, \dots, <N>$. Then
$$\operatorname{Var}\left[\sum_{<I>=1}^<N> <A>_<I>\right] = <N>.$$

Then $$\mathbb{E}\left[\sum_{<I>=1}^<N> <A>_<I>^2\right] = 2 <N>.$$""",
    r"""Let $<A>, <B> \in \mathbb{R}$. Define $<C> = (<A> + <B>)^2$. Then $$<C> = <A>^2 + 2 <A> <B> + <B>^2.$$

Then $$\frac{\partial <C>}{\partial <A>} = 2 <A> - 2 <B>.$$""",
    r"""Let $<A> > 0$ and $<B>, <C> \in \mathbb{R}$. Solving $$<A> <C> + 3 <B> = 0$$ gives $$<C> = -\frac{3 <B>}{<A>}.$$

Then $$\frac{\partial}{\partial <A>} \log <A> = \frac{1}{<A>}.$$""",
    r"""Let $<A>, <B> \in \mathbb{R}^{<N> \times <N>}$. Then $$(<A> <B>)^\top + 2 <A> = <B>^\top <A>^\top + 2 <A>.$$

Then $$\operatorname{tr}(<A> <B>) = \operatorname{tr}(<B> <A>) = \operatorname{tr}(<A>^\top <B>).$$""",
)
LETTERS = [*"abcfghijkmnpqrstuvwxyzABCDHKLMNPQRSUVWXYZ", r"\alpha ", r"\sigma ", r"\theta ", r"\mu "]
USUAL = {"A": "a", "B": "b", "C": "c", "I": "i", "N": "n"}
UNRELATED = (
    "",
    "The weather was fine that day.",
    r"Let $\kappa$ count the pages.",
    r"Assume $\xi > 0$.",
    "We thank our readers for their patience.",
)
BREAKS = ((r"\+", "-"), ("2", "5"), ("3", "4"), (r"\\frac\{1\}", r"\\frac{7}"), (r"\$$", " + 1$"))


def written(note, letters):
    return re.sub(r"<([A-Z])>", lambda found: letters[found[1]], note)


def verdicts(text):
    return [step.verdict for step in check_notes(text).steps]


@pytest.fixture(scope="module")
def usual():
    return {note: verdicts(written(note, USUAL)) for note in NOTES}


@pytest.mark.parametrize("seed", range(24))
def test_renaming_changes_no_verdict(seed, usual):
    note = NOTES[seed % len(NOTES)]
    text = written(note, dict(zip(USUAL, Random(seed).sample(LETTERS, len(USUAL)), strict=True)))
    assert "proved" in usual[note]
    assert verdicts(text) == usual[note], text


@pytest.mark.parametrize("seed", range(12))
def test_an_unrelated_sentence_changes_no_verdict(seed, usual):
    random, note = Random(seed), NOTES[seed % len(NOTES)]
    paragraphs = written(note, USUAL).split("\n\n")
    paragraphs.insert(random.randint(0, len(paragraphs)), random.choice(UNRELATED))
    text = "\n\n".join(paragraphs)
    assert verdicts(text) == usual[note], text


@pytest.mark.parametrize("seed", range(16))
def test_breaking_a_proved_step_never_makes_it_assumed(seed):
    random, text = Random(seed), written(NOTES[seed % len(NOTES)], USUAL)
    steps = check_notes(text).steps
    at = random.choice([at for at, step in enumerate(steps) if step.verdict == "proved"])
    step = steps[at]
    wrong = random.choice(
        [new for old, by in BREAKS if (new := re.sub(old, by, step.rhs + "$", count=1)[:-1]) != step.rhs]
    )
    lines = text.split("\n")
    line = lines[step.line - 1]
    lines[step.line - 1] = line[: step.column] + line[step.column :].replace(step.rhs, wrong, 1)
    assert verdicts("\n".join(lines))[at] not in ("assumed", "proved"), lines


@pytest.mark.parametrize("note", NOTES)
def test_moving_text_changes_no_key(note):
    def keys(text):
        found = []

        def discharge_all(jobs):
            found.extend(job.key for job in jobs)
            return in_turn(jobs, Options())

        check_document(scan_text(text), Options(), discharge_all)
        return found

    text = written(note, USUAL)
    assert keys(text) == keys(f"# A title\n\n\n{text}") != []
