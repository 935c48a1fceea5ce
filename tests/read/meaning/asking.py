"""Claims put to the reader directly, with formulas for facts."""

from derivations.check import Options, check_step
from derivations.read.formula import split
from derivations.read.meaning.elaborate import elaborate
from derivations.read.meaning.facts import Defines, Holds
from derivations.read.meaning.reading import Claim, Conventions


def facts_in(text):
    """Relations between semicolons. One with := is a definition."""
    relations = (split(each)[0].link(0) for each in text.split(";") if each.strip())
    return tuple(Defines(each) if each.text == ":=" else Holds(each) for each in relations)


def readings(claim, facts="", *more, settings=None):
    (chain,) = split(claim)
    asked = Claim(chain.signs[0].text, *chain.sides)
    return elaborate(asked, (*facts_in(facts), *more), settings or Conventions())


def verdict_of(reading):
    return check_step(reading.step, Options(), hasty=True).verdict


def proving(claim, facts="", *more, settings=None):
    """The first reading that is proved."""
    return next(
        (each for each in readings(claim, facts, *more, settings=settings) if verdict_of(each) == "proved"), None
    )
