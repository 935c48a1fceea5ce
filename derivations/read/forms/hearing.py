"""All that one sentence says, wherever it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from derivations.records import record, unique

from ..formula import Chain, Syntax, split
from ..meaning import facts as f
from ..prose import (
    Cue,
    Says,
    Sentence,
    Slot,
    Tells,
    announcement,
    chance_clauses,
    clauses,
    cue_at,
    is_harmless,
    is_mathematical,
    masked,
    phrases,
    says,
)
from ..prose.vocabulary import AFTERTHOUGHTS, CONNECTIVES
from .announcing import Announced
from .gathering import RESERVATIONS, gathered
from .layout import ORDERINGS, is_name, is_range
from .naming import variables
from .relating import keeps_its_custom
from .remarks import reasons
from .rivals import rivals
from .telling import Teller, Told

_UNASSERTED = re.compile(r"\\(?:n?exists|impliedby|Leftarrow|Longleftarrow|lor|vee|neg|lnot)(?![a-zA-Z])|[∃⇐∨¬]")
_REMARK = re.compile(r"(?:\\quad|\\qquad|&|,|\s)\s*\(?\\(?:text|textrm|mbox)\s*\{([^{}]*)\}\s*(?![(\[_^])")
_COMPLEX = re.compile(r"\\mathbb\{C\}|\\sqrt\s*\{\s*-\s*1\s*\}")
_ANY_NORM = re.compile(r"\s*(?:\\\||\|\||\\lVert)\s*\{?\\cdot\}?\s*(?:\\\||\|\||\\rVert)\s*")
_EUCLIDEAN = re.compile(r"euclid|frobenius|[lL]_?\{?2|2[$ ]*-?norm|usual|standard")
_CONTINUATION = re.compile(r"(?:\s|&|\\q?quad)*(?:\+|-(?![^=]*=)|\\(?:times|cdot)(?![a-z]))")
_RULED_OFF = re.compile(r"\\hline\s*&*\s*=")  # the total of the rows above
_LONGEST_LIST = 12  # of premises before an arrow
_LONGEST_LEAD = 6
ARROWS = ("=>", "<=>")
OBLONG = "oblong"  # a matrix that is not meant to be square


@unique
class Statement:
    """One chain of a formula, with what the words around it say that it is for."""

    slot: int  # which formula of its sentence it is in
    chain: Chain
    displayed: bool
    cue: Cue
    is_plain: bool = False  # no words lead up to it but "then" or the like
    is_aside: bool = False  # a condition or definition attached to another statement
    implies: bool = False  # an arrow follows it, so it may be only supposed
    has_remark: bool = False  # words in its formula, or over a sign, were not understood
    for_all: tuple[Syntax, ...] = ()
    has_rival: bool = False  # it holds in one of several models or cases that its sentence lists
    announced: Announced | None = None
    is_unfinished: bool = False  # its last side goes on in the next display

    @property
    def is_proviso(self) -> bool:
        return self.cue is Cue.CASE and not self.displayed and not self.is_declaration

    @property
    def is_declaration(self) -> bool:
        return self.chain.signs[-1].text in ("in", ":") or is_range(self.chain)


@record
class Heard:
    formulas: tuple[tuple[Chain, ...], ...]
    groups: tuple[tuple[Statement, ...], ...]  # one for each formula, in the order in which they take effect
    told: tuple[Told, ...]
    says: frozenset[Says]
    understood: bool  # no word is left that could carry a hypothesis
    telling: bool  # a word is left that often does
    inline_names: tuple[str, ...]
    unknowns: tuple[Syntax, ...]  # "with respect to $x$"
    renewed: tuple[Syntax, ...]  # "Now let $A$ be a ..."
    called: tuple[tuple[Syntax, str], ...]  # the word for a parameter of a law, or OBLONG
    expression: Syntax | None  # a display that has no relation sign
    is_mathematical: bool = False  # one of its words is, so that it may bear on symbols without naming any
    parametrised_by: str | None = None  # the word for the last parameter of every law

    @property
    def statements(self) -> list[Statement]:
        return [statement for group in self.groups for statement in group]

    def members(self, note: str) -> f.Members:
        """How the variables of a law relate, by these words and by the note over its sign."""
        note = "".join(filter(str.isalpha, note)).lower()
        said = frozenset() if Says.HEDGES in self.says else self.says
        if "iid" in note or Says.IID in said:
            return "iid"
        return "independent" if "ind" in note or Says.INDEPENDENT in said else "unrelated"


@lru_cache(maxsize=16384)
def chains_of(text: str) -> tuple[Chain, ...]:
    return tuple(split(text))


@lru_cache(maxsize=16384)
def hear(sentence: Sentence, is_given: bool = False) -> Heard:
    """The keys of its slots count from 0. In a `given:` comment, whatever is stated is assumed."""
    slots = [token for token in sentence if isinstance(token, Slot)]
    formulas = tuple(chains_of(slot.text) for slot in slots)
    said = says(masked(sentence)) | set(_shown(sentence, slots))
    teller, matched = Teller(formulas), list(clauses(sentence))
    words = gathered(sentence, said, teller, matched)

    def named(tells: Tells) -> tuple[Syntax, ...]:
        found = (teller.subject(slot) for clause in matched if clause.tells is tells for slot in clause.subjects)
        return tuple(filter(None, found))

    quantifiers = {slot.key for clause in matched if clause.tells is Tells.QUANTIFIED for slot in clause.subjects}
    for_all = tuple(each for key in sorted(quantifiers) for chain in formulas[key] for each in _quantified(chain))
    inline = (side for slot in slots if not slot.displayed for chain in formulas[slot.key] for side in chain.sides)
    shown = (formulas[slot.key] for slot in slots if slot.displayed)
    groups = _groups(sentence, is_given, for_all, quantifiers)

    def counts(statement: Statement) -> bool:
        is_idle = statement.is_declaration and keeps_its_custom(statement.chain.sides[0], said)
        return statement.slot not in words.conditions and (statement.displayed or not is_idle)

    return Heard(
        formulas,
        tuple(tuple(filter(counts, group)) for group in groups),
        (*words.told, *(each for slot in slots if slot.displayed and "$" in slot.text for each in _in_remarks(slot))),
        words.says,
        words.understood,
        words.telling,
        tuple(name for name in variables(*inline) if name != "*"),  # the dot between two bars
        named(Tells.VARIABLE),
        named(Tells.RENEWED),
        tuple(
            (tree, clause.word or OBLONG)
            for clause in matched
            if clause.tells in (Tells.OBLONG, Tells.PARAMETER)
            for tree in filter(None, map(teller.subject, clause.subjects))
        ),
        next((chains[0].sides[0] for chains in shown if len(chains) == 1 and not chains[0].signs), None),
        any(is_mathematical(word) for word in sentence if isinstance(word, str)),
        next((clause.word for clause in matched if clause.tells is Tells.PARAMETRISED), None),
    )


def _shown(sentence: Sentence, slots: Sequence[Slot]) -> Iterator[Says]:
    """What its formulas say of the notation."""
    if any(_COMPLEX.search(each.text) for each in slots):
        yield Says.COMPLEX
    if any(_ANY_NORM.fullmatch(each.text) for each in slots):
        if not _EUCLIDEAN.search(" ".join(each if isinstance(each, str) else each.text for each in sentence)):
            yield Says.OTHER_PLAIN_NORM


def _in_remarks(display: Slot) -> Iterator[Told]:
    is_calculation = any(chain.signs[1:] for chain in chains_of(display.text))
    told = (each for reason in reasons(display.text, is_calculation) for each in hear(reason).told)
    return (replace(each, slot=display.key) for each in told if each.slot is not None)


def _quantified(chain: Chain) -> tuple[Syntax, ...]:
    return (chain.link(0),) if len(chain.signs) == 1 else chain.sides[0].items() if not chain.signs else ()


def _groups(
    sentence: Sentence, is_given: bool, for_all: tuple[Syntax, ...], quantifiers: set[int]
) -> tuple[tuple[Statement, ...], ...]:
    """What follows a display after "where" takes effect before it."""
    groups: list[tuple[Statement, ...]] = []
    last_display: int | None = None
    is_trailing = False
    contested = rivals([(each, chains_of(each.text)) for each in sentence if isinstance(each, Slot)])
    for position, token in enumerate(sentence):
        if isinstance(token, str):
            is_trailing |= token in AFTERTHOUGHTS and masked(sentence[:position][-2:]).rstrip(" ,").endswith("¶")
            continue
        cue = cue_at(sentence, position)
        if is_given and cue in (Cue.NONE, Cue.CONCLUDE, Cue.QUOTE):
            cue = Cue.ASSUME
        if not token.displayed and _is_a_qualified_law(token.text, sentence):
            cue = Cue.DENY
        is_plain = all(word in CONNECTIVES for word in sentence[max(0, position - _LONGEST_LEAD) : position])
        is_trailing &= (
            cue is Cue.DEFINE or not token.displayed or (cue is Cue.NONE and _is_announced(sentence, position))
        )
        is_quantifier = token.key in quantifiers
        model = Statement(token.key, Chain((), ()), token.displayed, Cue.CASE if is_quantifier else cue, is_plain)
        group = _statements(token.text, replace(model, is_aside=is_trailing, for_all=() if is_quantifier else for_all))
        group = tuple(replace(each, has_rival=True) if (token.key, each.chain) in contested else each for each in group)
        if token.displayed and len(group) == 1 and (announced := _announced(sentence[:position])):
            group = (replace(group[0], announced=announced),)
        if group and token.displayed and _goes_on(sentence[position + 1 : position + 2]):
            group = (*group[:-1], replace(group[-1], is_unfinished=True))
        if is_trailing and last_display is not None:
            groups.insert(last_display, group)
            last_display += 1
        else:
            last_display = len(groups) if token.displayed else last_display
            groups.append(group)
    return tuple(groups)


def _goes_on(following: Sentence) -> bool:
    return any(isinstance(each, Slot) and each.displayed and _CONTINUATION.match(each.text) for each in following)


def _announced(lead: Sentence) -> Announced | None:
    if (found := announcement(lead)) is None:
        return None
    notion, slots = found[0], found[1:]
    of, by = (next((chain.sides[0] for chain in chains_of(each.text)), None) if each else None for each in slots)
    return Announced(notion, of, by)


def _is_a_qualified_law(text: str, sentence: Sentence) -> bool:
    """ "Asymptotically, $X \\sim ...$". One that shows its own condition is taken at its word."""
    laws = [chain for chain in chains_of(text) if chain.signs and chain.signs[0].text == "~"]
    conditions = (chains_of(slot.text) for clause in chance_clauses(sentence) for slot in clause.given) if laws else ()
    held = [chain.sides[0] for chains in conditions for chain in chains]  # their own laws can only be marginal
    is_marginal = any(chain.sides[0].bare.kind != "given" and chain.sides[0] not in held for chain in laws)
    return is_marginal and any(each.pattern.search(masked(sentence)) for each in RESERVATIONS)


def _is_announced(sentence: Sentence, position: int) -> bool:
    """ "where $m$ is the mean: $$m = ...$$" """
    *before, display = (chains_of(each.text) for each in sentence[: position + 1] if isinstance(each, Slot))
    lone = (chains[0].sides[0] for chains in before[-_LONGEST_LEAD:] if chains and not chains[0].signs)
    return bool(display) and display[0].sides[0] in lone


def _statements(text: str, model: Statement) -> tuple[Statement, ...]:
    """The chains of a formula, with what follows "where" or "for" put before what it is a condition of."""
    chains = chains_of(text)
    if is_general_rule(chains):
        first, *rest = (replace(model, chain=each, is_plain=False, is_aside=True) for each in chains if each.signs)
        return (replace(first, cue=Cue.ASSUME), *(replace(each, cue=Cue.QUOTE) for each in rest))
    model = _as_formula_shows(text, chains, model)
    ordered: list[Statement] = []
    main = 0
    condition: Cue | None = None
    for at, chain in enumerate(chains):
        words = chain.connective.strip(" ,.:(")
        opening = words.partition(" ")[0]
        named = next((cue for cue, starts in phrases.SIDE_CONDITIONS.items() if opening in starts and at), None)
        condition = named or (condition if words in ("", "and") else None)
        if not chain.signs:
            continue
        if not condition and ordered and chain.connective == "," and _confines(chain, ordered[-1].chain):
            condition = Cue.CASE
        if not condition and ordered and _is_a_side_note(chain, ordered[-1].chain):
            condition = Cue.DEFINE
        if condition:
            ordered.insert(main, Statement(model.slot, chain, model.displayed, condition, is_aside=True))
            main += 1
        else:
            main = len(ordered)
            later = (each.connective for each in chains[at + 1 : at + _LONGEST_LIST])
            implies = next((each for each in later if each not in (",", "and")), "") in ARROWS
            ordered.append(replace(model, chain=chain, implies=implies))
    return tuple(ordered)


def _as_formula_shows(text: str, chains: Sequence[Chain], model: Statement) -> Statement:
    is_denied = _UNASSERTED.search(text) or any(chain.connective == "or" for chain in chains)
    # Equations in a list are more often values or premises than identities.
    is_list = any(chain.connective == "," and chain.signs and chain.signs[0].text == "=" for chain in chains[1:])
    notes = (sign.note.strip() for chain in chains for sign in chain.signs)
    has_remark = not all(map(phrases.HARMLESS_NOTE.fullmatch, notes)) or not all(
        map(is_harmless, _REMARK.findall(text))
    )
    has_remark |= bool(_RULED_OFF.search(text))
    quantifiers = (chain for chain in chains[1:] if chain.connective.strip(" ,") in phrases.QUANTIFIERS)
    return replace(
        model,
        cue=Cue.DENY if is_denied else model.cue,
        is_plain=model.is_plain and not is_list,
        has_remark=has_remark,
        for_all=(*model.for_all, *(each for chain in quantifiers for each in _quantified(chain) if each.text != "=")),
    )


def _confines(chain: Chain, before: Chain) -> bool:
    """f(x) = ..., 0 < x < 2 a: bounds on a lone name, set beside an equation, say where that holds."""
    is_ordering = all(sign.text in ORDERINGS for sign in chain.signs)
    return is_ordering and before.signs[0].text in ("=", ":=", "~") and any(each.kind == "name" for each in chain.sides)


def _is_a_side_note(chain: Chain, beside: Chain) -> bool:
    """u = ..., in the margin of a chain that uses u and goes on below."""
    if [sign.text for sign in chain.signs] != ["="] or chain.sides[0].start > beside.signs[-1].start:
        return False
    own = set(variables(chain.sides[0]))
    return is_name(chain.sides[0]) and own <= set(variables(*beside.sides)) - set(variables(beside.sides[0]))


def is_general_rule(chains: Sequence[Chain]) -> bool:
    """x ~ N(m, C) => ...: a quoted result, in letters of its own."""
    return len(chains) > 1 and [sign.text for sign in chains[0].signs] == ["~"] and chains[1].connective == "=>"
