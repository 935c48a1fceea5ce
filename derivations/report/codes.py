"""The stable names of what is found. `docs/codes.md` lists the same rows."""

from enum import StrEnum


class Code(StrEnum):
    """A kind of finding, or of cause for a step that is left open."""

    title: str  # type: ignore[assignment]
    help: str

    def __new__(cls, name: str, title: str, help: str) -> "Code":
        code = str.__new__(cls, name)
        code._value_, code.title, code.help = name, title, help
        return code

    SIDES_DIFFER = (
        "sides-differ",
        "The sides differ",
        "It fails at the values shown, which meet every given. Mend it, or state the hypothesis that it needs.",
    )
    SHAPES_CLASH = (
        "shapes-clash",
        "The shapes do not fit",
        "A sum, product or function gets arrays that it cannot take. Look for a lost transpose or a wrong order.",
    )
    LIKELY_SLIP = (
        "likely-slip",
        "One small edit makes the step hold",
        "It is false as read, but some context was not understood. Take the fix, or state what the step relies on.",
    )
    UNCLOSED_BRACKET = (
        "unclosed-bracket",
        "A bracket has no partner",
        "Add the missing bracket. The step is checked once its brackets balance.",
    )
    MISPLACED_INDEX = (
        "misplaced-index",
        "An index is lost or misplaced",
        "A sum does not use its own index, starts from it, or leaves it behind. Check the subscripts.",
    )
    HOLDS_IF = (
        "holds-if",
        "The step needs a property that is not stated",
        "State the property in the text, or paste the `given:` comment that is offered.",
    )
    UNDECLARED = (
        "undeclared",
        "A name is not declared or defined",
        "It does not follow from what is known of the name. Declare that in the text, or in a `given:` comment.",
    )
    CONTEXT_NOT_READ = (
        "context-not-read",
        "The step may rely on words that were not understood",
        "Say what the step relies on in a `given:` comment, as a formula if you can.",
    )
    OPEN_PREMISE = (
        "open-premise",
        "The step leans on a line that was not proved",
        "Settle that line first, or mark it `nocheck` if it is meant as a hypothesis.",
    )
    FLAGGED_PREMISE = (
        "flagged-premise",
        "The step follows from a flagged line",
        "Mend that line first. This one has likely taken over its slip.",
    )
    MAY_BE_SUPPOSED = (
        "may-be-supposed",
        "The line may be a hypothesis or a new definition",
        'It does not hold in general. If it is no claim, introduce it with "assume" or "define", or write `:=`.',
    )
    INEXACT = (
        "inexact",
        "The step is not meant exactly",
        "Something is said to be left out. Write `\\propto` or `+ \\text{const}` to have the step checked.",
    )
    NOT_ASSERTED = (
        "not-asserted",
        "The words do not assert the relation",
        "It is denied, asked, or one of several alternatives, so it is not checked.",
    )
    OTHER_SENSE = (
        "other-sense",
        "The notation has a sense that is not checked",
        "Examples are complex numbers, a congruence, or an arrow. Check the step by hand.",
    )
    NOT_READ = (
        "not-read",
        "The formula was not read",
        "The reason names the part. Define the macro, or write that part in the documented notation.",
    )
    NO_PROOF = (
        "no-proof",
        "Neither a proof nor a counterexample was found",
        "Split the step into smaller ones, or check what is left over by hand.",
    )
    NO_INSTANCE = (
        "no-instance",
        "No values were found that meet the givens",
        "The givens may contradict each other. Look for a hypothesis that is meant to have ended.",
    )
    LIMIT = (
        "limit",
        "The step is past a limit on work",
        "Split it into smaller steps, or use symbolic sizes in place of large numbers.",
    )
    INTERNAL_ERROR = (
        "internal-error",
        "The checker failed",
        "This is a fault of the checker and says nothing of the step. Please report it, with the formula.",
    )


CODES: dict[str, Code] = {code.value: code for code in Code}
