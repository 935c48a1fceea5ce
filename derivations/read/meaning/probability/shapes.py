"""The shape rules of moments, densities and laws."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from derivations import terms as t

from ..shapes.drafts import OPEN, Loose
from ..shapes.sizes import SCALAR, Size

if TYPE_CHECKING:
    from ..shapes.inference import Inference


def sources(statements: Iterable[t.Statement]) -> dict[t.Symbol, t.Statement]:
    """For each variable whose shape follows from its law, that law."""
    found: dict[t.Symbol, t.Statement] = {}
    for each in statements:
        if isinstance(each, t.Random) and (each.law or each.mean or each.covariance):
            variable, mean = (
                each.variable,
                each.law.parameters[0] if each.law and each.law.name == "normal" else each.mean,
            )
            if isinstance(variable, t.Block) and isinstance(mean, t.Block) and len(mean.rows) == len(variable.rows):
                found |= {row[0]: each for row in variable.rows if isinstance(row[0], t.Symbol)}
            elif isinstance(variable, t.Symbol | t.Apply) and not _says_nothing_of_size(each):
                found.setdefault(variable.symbol if isinstance(variable, t.Apply) else variable, each)
    return found


def _says_nothing_of_size(random: t.Random) -> bool:
    """N(0, I) fits any size, and "with mean 0" too."""
    parts = random.law.parameters if random.law else (random.mean, random.covariance)
    return all(part is None or any(isinstance(each, Loose) for each in t.free_symbols(part)) for part in parts)


def shape_by_law(it: "Inference", symbol: t.Symbol, source: t.Statement) -> Size:
    assert isinstance(source, t.Random)
    mean = source.law.parameters[0] if source.law and source.law.name == "normal" else source.mean
    if isinstance(source.variable, t.Block) and isinstance(mean, t.Block):
        return it.shape(mean.rows[source.variable.rows.index((symbol,))][0])
    return it.same(*_stated(it, source))


def _stated(it: "Inference", random: t.Random) -> list[Size]:
    shapes = [_law(it, random.law)] if random.law else []
    shapes += [it.shape(random.mean)] if random.mean else []
    return shapes + ([(it.square(random.covariance)[0], t.ONE)] if random.covariance else [])


def _law(it: "Inference", law: t.Law) -> Size:
    lengths = []
    for parameter, kind in zip(law.parameters, law.spec.kinds, strict=True):
        if kind == "scalar":
            it.scalars(parameter)
        else:
            lengths.append((it.column(parameter) if kind == "vector" else it.square(parameter)[0], t.ONE))
    length = it.same(*lengths)[0] if lengths else t.ONE
    return {"scalar": SCALAR, "vector": (length, t.ONE), "square": (length, length)}[law.spec.variable]


def _setting(it: "Inference", setting: t.Setting) -> None:
    """All values of one variable have one shape, or run over one set."""
    value = setting.value
    if setting.index is not None and setting.last is not None and isinstance(value, t.Symbol):
        value = _members(it, value, setting.index, setting.last)
    it.scalars(*filter(None, (setting.index, setting.last)))
    if setting.domain is not None:
        it.relate(value, setting.domain)
    it.shape(t.Apply(t.Symbol(f"{setting.variable} =", t.SCALAR, (OPEN,), 0), (value,)))


def _members(it: "Inference", family: t.Symbol, first: t.Term, last: t.Term) -> t.Term:
    it.scalars(first, last)
    it.shape(member := t.Apply(family, (t.Symbol("", t.Range(first, last)),)))
    return member


def _visit(it: "Inference", terms: Iterable[t.Term]) -> None:
    for term in terms:
        if not getattr(term, "parameters", ()):
            it.shape(term)


def fit(it: "Inference", said: t.Statement) -> None:
    match said:
        case t.Distributed(term, law, given):
            it.same(it.shape(term), _law(it, law))
            _visit(it, given)
        case t.Independent(parts, given):
            _visit(it, parts + given)
        case t.Random(variable, given=given):
            it.same(it.shape(variable), *_stated(it, said))
            _visit(it, given)
        case t.MassFunction() | t.Separated() | t.Depends():
            pass
        case _:
            raise t.Unsupported(f"the statement {type(said).__name__}")


def shape(it: "Inference", term: t.Term) -> Size:
    match term:
        case t.Under(_, mass, body):
            it.scalars(mass)
            return it.shape(body)
        case t.Expectation(body, given):
            _visit(it, given)
            return it.shape(body)
        case t.Variance(left, given) | t.Covariance(left, _, given):
            _visit(it, given)
            return it.column(left), it.column(getattr(term, "right", left))
        case t.Density(law, point):
            return it.same(it.shape(point), _law(it, law)) and SCALAR
        case t.Entropy(body, given):
            _visit(it, (body, *given))
            return SCALAR
        case t.Observation(variable, value):
            if domain := it.domain_of(variable):
                it.relate(value, domain)
            return it.same(it.shape(variable), it.shape(value))
        case t.Probability(parameters=parameters):
            for each in term.settings:
                _setting(it, each)
            _visit(it, parameters)
            return SCALAR
        case t.OverPaths(_, family, first, last, body):
            size = it.shape(body)
            _members(it, family, first, last)
            return size
    raise t.Unsupported(f"the shape of {type(term).__name__}")
