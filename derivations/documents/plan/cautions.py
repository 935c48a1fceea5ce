"""What the words and the layout say against taking a claim at its face. All of it is known before the check."""

from collections.abc import Container, Iterable, Iterator

from derivations.read.forms import layout, models, naming, varying
from derivations.read.meaning.facts import IsMass, IsRandom
from derivations.read.meaning.reading import Convention
from derivations.read.prose import Cue, Says
from derivations.report.codes import Code

from ..environment import ANY_NAME, Kind, Known
from ..obligation import Gap
from .links import Link, Role, has_structure
from .solving import is_stationary

CONVENTIONS = {
    Says.BITS: Convention.BITS,
    Says.ROW_VECTORS: Convention.ROW_VECTORS,
    Says.NUMERATOR_LAYOUT: Convention.ROW_GRADIENTS,
    Says.ENTRYWISE: Convention.ENTRYWISE,
}
# These hold for every name to the end of the file. The others hold for the names in their sentence, and in its section.
LASTING = frozenset(
    (
        *(Says.BITS, Says.OTHER_BASE, Says.SUMS_REPEATED, Says.ROW_VECTORS, Says.NUMERATOR_LAYOUT, Says.STRUCTURE),
        Says.DIFFUSES,
    )
)
NOTATIONS = (
    *CONVENTIONS,
    *(Says.COMPLEX, Says.OTHER_BASE, Says.OTHER_NORM, Says.OTHER_PRODUCT, Says.SUMS_REPEATED, Says.BINARY),
    *(Says.PUZZLE, Says.TIES_VARIABLES, Says.UNNORMALISED, Says.STRUCTURE, Says.CONTINUOUS),
    *(Says.OTHER_PLAIN_NORM, Says.DIFFUSES),
)


def notations(link: Link, names: Iterable[str] = ()) -> set[Says]:
    environment = link.setting.environment
    every = (ANY_NAME, *naming.variables(link.tree), *names)
    return {each.says for name in every for each in environment.about(name, Kind.NOTATION) if each.says}


def ruled_out(link: Link, said: Container[Says]) -> tuple[Convention, ...]:
    """Unannounced, the base 2 is meant only between numbers or in a measure of information, and never by `ln`."""
    is_natural = any(map(layout.has_natural_logarithm, link.statement.chain.sides))
    may_be_bits = Says.BITS in said or not naming.variables(link.tree) or models.has_information(link.tree)
    return () if may_be_bits and not is_natural else (Convention.BITS,)


def other_sense(link: Link) -> Gap | None:
    """Why the claim is not checked at all."""
    said, tree = notations(link), link.tree
    if Says.COMPLEX in said and layout.needs_reals(tree):
        return Gap(Code.OTHER_SENSE, "a sentence speaks of values that are not real numbers")
    is_renamed = Says.OTHER_PLAIN_NORM in said and layout.has_plain_norm(tree)
    if is_renamed or (Says.OTHER_NORM in said and layout.has_unnamed_norm(tree)):
        return Gap(Code.OTHER_SENSE, "a sentence speaks of another norm or inner product")
    if Says.OTHER_BASE in said and layout.has_logarithm(tree):
        if layout.has_derivative(tree) or layout.has_exponential(tree):
            return Gap(Code.OTHER_SENSE, "a sentence sets another base of logarithms")
    if Says.UNNORMALISED in said and naming.totals_a_probability(link.left, link.right):
        return Gap(Code.OTHER_SENSE, "a sentence speaks of a function that is not normalised")
    if link.sign.text in layout.ORDERINGS and models.has_information(tree):
        if Says.UNNORMALISED in said or Says.CONTINUOUS in said:
            return Gap(Code.OTHER_SENSE, "the bounds on information are known only for masses that sum to one")
    if Says.TIES_VARIABLES in said and layout.has_derivative(tree):
        return Gap(Code.OTHER_SENSE, "a sentence ties the variables together")
    if Says.DIFFUSES in said and layout.has_differential(tree):
        return Gap(Code.OTHER_SENSE, "a sentence speaks of stochastic differentials, which follow other rules")
    if name := _source_held_fixed(link):
        return Gap(Code.NOT_READ, f"how `{name}` changes with the variable that is defined from it is not read")
    if _may_speak_of_the_update(link):
        return Gap(Code.CONTEXT_NOT_READ, "it may speak of the value after the update")
    if layout.divides_by_zero(tree):
        return Gap(Code.OTHER_SENSE, "a zero below the bar stands for a limit")
    return None


def _source_held_fixed(link: Link) -> str | None:
    """The x under d/du or before du, where u = g(x)."""
    setting = link.setting
    for variable, inside in varying.bodies(link.tree):
        known = setting.definition_of((variable, 0))
        if known and known.stamp.section == setting.stamp.section:
            sources = naming.variables(layout.sides(known.trees[0])[1])
            if len(sources) == 1 and sources[0] in naming.variables(*inside):
                return sources[0]
    return None


def _may_speak_of_the_update(link: Link) -> bool:
    """It says something of one name alone, and that name has been given a new value since it was described."""
    setting = link.setting
    own = {name.partition("_")[0] for name in naming.variables(link.tree) if not setting.survey.is_index(name)}
    if len(own) != 1:
        return False
    name = own.pop()
    described = [each for each in setting.environment.about(name) if each.kind is Kind.HYPOTHESIS]
    return bool(described) and all(is_updated_since(each, name, link) for each in described)


def is_updated_since(known: Known, name: str, link: Link) -> bool:
    """Whether the name has been given a new value since then, in the link's own section."""
    updates = (each.stamp for each in link.setting.environment.about(name, Kind.DOUBT) if each.is_update)
    return any(known.stamp < each and each.section == link.setting.stamp.section for each in updates)


def excuse(link: Link) -> Gap | None:
    """Why it would show no slip if the claim failed."""
    return min(_excuses(link), key=lambda each: each.spares_marks, default=None)


def _excuses(link: Link) -> Iterator[Gap]:
    setting, tree, said = link.setting, link.tree, notations(link)
    own = setting.said.heard.says
    if Says.PUZZLE in said:
        yield Gap(Code.NOT_ASSERTED, "a sentence says that formulas may be wrong on purpose")
    if Says.OTHER_BASE in said and layout.has_logarithm(tree):
        yield Gap(Code.OTHER_SENSE, "a sentence changes the notation")
    if Says.SUMS_REPEATED in said:
        yield Gap(Code.OTHER_SENSE, "a sentence changes the notation", spares_marks=True)
    if Says.STRUCTURE in said and models.changes_densities(link.left, link.right) and not has_structure(link):
        yield Gap(Code.CONTEXT_NOT_READ, "a sentence speaks of independences that were not read", spares_marks=True)
    if Says.OF_ONE_INDEX in own:
        yield Gap(Code.CONTEXT_NOT_READ, "its sentence may mean that two indices are equal", spares_marks=True)
    if Says.OTHER_CUSTOM in own and link.role is Role.RESTATEMENT:
        yield Gap(Code.OTHER_SENSE, "its sentence tells what other authors write")
    if layout.is_about_growth(link.left, link.right):
        yield Gap(Code.INEXACT, "the sign between orders of magnitude is no equality")
    if link.sign.text == "!=":
        yield Gap(Code.INEXACT, "it may mean only that the sides differ in general")
    if Says.OMITS in own and link.sign.text != "approx" and not layout.is_up_to_a_constant(tree):
        yield Gap(Code.INEXACT, "its sentence says that something is left out")
    if layout.bounds_pi(link.statement.chain):
        yield Gap(Code.OTHER_SENSE, "the letter may be a variable")
    if layout.has_any_constant(link.left, link.right):
        yield Gap(Code.INEXACT, "the constant may differ between the sides")
    if link.sign.text == "propto" and (named := naming.definiendum(link.right, setting.survey)) and named.is_call:
        if not named.is_probability:
            yield Gap(Code.INEXACT, "the right side may name a family of functions")
    if layout.has_both_derivatives(tree) or _has_tied_argument(link):
        yield Gap(Code.OTHER_SENSE, "a partial derivative may hold a defined name fixed")
    if link.role is Role.RESTATEMENT and _may_define_anew(link):
        yield Gap(Code.MAY_BE_SUPPOSED, "it may define its left side anew")
    if is_stationary(link) and not (link.statement.is_plain and len(link.statement.chain.signs) == 1):
        yield Gap(Code.MAY_BE_SUPPOSED, "the derivative may be set to zero")


def _may_define_anew(link: Link) -> bool:
    setting, statement, old = link.setting, link.statement, link.setting.definition
    assert old is not None
    if old.origin.formula is link.formula and (statement.has_remark or statement.chain.connective in (",", "and")):
        return True  # a list of alternatives
    if not setting.says.isdisjoint((Says.ANEW, Says.REPLACES)) and statement.cue is not Cue.CONCLUDE:
        return True
    follows = setting.concludes or statement.cue is Cue.QUOTE
    is_recursion = naming.is_recurrence(link.tree) and not naming.is_recurrence(old.trees[0])  # that defines nothing
    is_weak = old.is_in_passing and not is_recursion
    return not follows and (old.stamp.part < setting.stamp.part or is_weak or not statement.displayed)


def _has_tied_argument(link: Link) -> bool:
    """Whether f(x, y) is differentiated where y is defined. The author may hold y fixed, or may not."""
    if not layout.has_derivative(link.tree):
        return False
    environment = link.setting.environment
    used = (each for name in naming.variables(link.tree) for each in environment.about(name))
    lists = (naming.parameters(layout.sides(each.trees[0])[0]) for each in used if each.kind is Kind.DEFINITION)
    return any(link.setting.definition_of((name, 0)) for names in lists if names[1:] for name in names)


def doubt(link: Link, names: Iterable[str]) -> Gap | None:
    """Why its givens may be incomplete. `names` are those in the claim and in its facts."""
    setting, statement = link.setting, link.statement
    if link.sign.text == "=" and layout.is_closed_form(link.tree) and naming.is_closed(link.tree):
        return None  # no hypothesis can bear on it
    if setting.doubt or statement.has_remark:
        return Gap(Code.CONTEXT_NOT_READ, setting.doubt or "a remark in the formula was not understood")
    doubts = (each for name in (*names, ANY_NAME) for each in setting.environment.about(name, Kind.DOUBT)[-1:])
    if found := next(doubts, None):
        return Gap(Code.CONTEXT_NOT_READ, str(found.origin))
    if link.role in (Role.ROW, Role.SOLUTION):
        return Gap(Code.MAY_BE_SUPPOSED, "it may not be meant to follow from the row above alone")
    if link.role is Role.RESTATEMENT and not setting.concludes:
        return Gap(Code.MAY_BE_SUPPOSED, "it may define its left side anew")
    if link.sign.text == "approx":
        return Gap(Code.INEXACT, "it is an approximation")
    if _gives_a_value(link):
        return Gap(Code.MAY_BE_SUPPOSED, "nothing that is read says which law it is")
    if statement.implies and not link.position:
        return Gap(Code.MAY_BE_SUPPOSED, "it may be only supposed")
    return None


def _gives_a_value(link: Link) -> bool:
    """H(X) = 1.5 or P(A) = 0.3, where no law is known. The number may come from a table or a figure."""
    worded = [side for side in (link.left, link.right) if naming.variables(side)]
    if len(worded) != 1 or link.sign.text != "=" or not models.depends_on_a_law(worded[0]):
        return False
    about = (each for name in naming.variables(worded[0]) for each in link.setting.environment.about(name))
    facts = (each.fact for each in about if each.kind is not Kind.SHAPE or isinstance(each.fact, IsMass))
    return all(isinstance(each, IsRandom) and not (each.mean or each.covariance) for each in facts)
