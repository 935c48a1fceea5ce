"""In a long buffer the steps around an edit come first. The whole check then has the last word."""

import pytest
from lsprotocol import types

from derivations.server.checking import Buffer, Checker
from tests.server.editor import editor

SECTION = "# Part\n\nLet $a, b > 0$.\n\n$$a + b = b + a = 2 a + b - a$$\n\n"
LONG = SECTION * 40 + "Let $c > 0$ and $r = c + 1$.\n\n$$r - c = 1$$\n\n" + SECTION * 40 + "$$\\sqrt{c^2} = c$$\n"


def stages(old, new):
    checker = Checker(no_cache=True)
    (before,) = checker.check(Buffer(old, None), {}, None, lambda: None)
    return list(checker.check(Buffer(new, None), {}, before, lambda: None))


def verdicts(checked):
    return [(step.line, step.column, step.verdict) for step in checked.steps]


@pytest.mark.parametrize(
    "new",
    [
        LONG.replace("r - c = 1", "r - c = 2"),
        LONG.replace("$$r - c = 1$$", "$$r - c = 1$$\n\n$$r + c = 1$$"),
        LONG.replace("$$r - c = 1$$\n\n", ""),
        f"\n{LONG}",
        f"{LONG}\nThe end.",
    ],
    ids=["a slip", "a new display", "a deleted display", "a line at the top", "words at the end"],
)
def test_the_first_answer_to_a_local_edit_is_that_of_the_whole_check(new):
    first, whole = stages(LONG, new)
    assert (first.is_whole, whole.is_whole) == (False, True)
    assert verdicts(first) == verdicts(whole)


def test_a_step_near_the_edit_knows_that_a_far_line_is_false():
    old = "Let $c > 0$. Define $$k = (c + 1)^2 = c^2 + 1.$$\n\n" + SECTION * 80 + "$$k - c^2 = 2 c + 1$$\n"
    first, whole = stages(old, old.replace("2 c + 1", "1"))
    assert first.steps == whole.steps
    assert first.steps[-1].verdict != "proved"


@pytest.mark.asyncio
async def test_what_an_edit_does_far_away_is_pushed_afterwards():
    async with editor() as user:
        user.open(uri := "untitled:long", LONG)
        assert not (await user.pushed()).diagnostics
        user.type(uri, LONG.replace("c > 0", "c < 0"))
        await user.hover(uri, 0, 0)
        (slip,) = user.client.diagnostics[uri]
        assert (slip.range.start.line, slip.severity) == (LONG.count("\n") - 1, types.DiagnosticSeverity.Error)
