"""Reading near copies of a claim quickly, with the names, shapes and choices that the claim itself was read with.

A sketch serves only to rule an edit out. One that survives is read afresh.
"""

from collections.abc import Callable, Collection

from derivations import terms as t

from ..formula import Syntax
from .assembling import Assembler, is_well_formed
from .drafting.claims import claim as drafted
from .drafting.reader import Choice, Reader
from .reading import Claim
from .sequences import named_as_in
from .setting import OBSTACLES


class _Remembering(Reader):
    def __init__(self, model: Reader) -> None:
        super().__init__(model.scope, model.read, model.tag, model.settings)
        self.other_way = model.other_way
        self.turned: Collection[Choice] | None = None
        self.known: dict[tuple[object, ...], t.Term] = {}

    def term(self, tree: Syntax) -> t.Term:
        key = tree, tree.start, *self.bound.values()
        if (found := self.known.get(key)) is None:
            found = self.known[key] = super().term(tree)
        return found

    def otherwise(self, how: Choice) -> bool:
        return super().otherwise(how) if self.turned is None else how in self.turned


def sketcher(
    claim: Claim, tidy: Callable[[Syntax], Syntax], assembler: Assembler, step: t.Step
) -> Callable[[Syntax], t.Statement | None]:
    """If the claim is ill-formed, the sizes that were found for its I and 0 are not kept."""
    model, finish, opening, fits = assembler.reader, assembler.finish, claim.opening, is_well_formed(step.claim)
    symbols = frozenset(t.free_symbols(step))
    reader, inference = _Remembering(model), finish.inference
    is_unrolled = any(each.parameters for each in t.free_symbols(drafted(reader, assembler.syntax, opening)))
    reader.turned = {how for at, how in enumerate(model.ambiguities) if at in model.other_way}
    sizes = inference.sizes.found

    def sketch(edited: Syntax) -> t.Statement | None:
        inference.sizes.found = dict(sizes)
        if not fits:
            reader.known.clear()
        try:
            draft = drafted(reader, tidy(claim.in_unknowns(edited)), opening)
            inference.statement(draft)
            finished: t.Statement = finish(draft)
            t.require_well_formed(finished)
            return assembler.recast(reader, named_as_in(finished, symbols) if is_unrolled else finished)
        except OBSTACLES:
            return None

    return sketch
