import json
import random

import pytest
import pytest_asyncio
from lsprotocol import types

from tests.cli.samples import GIVEN, NEEDS_A_GIVEN, SUSPECT, TRUE, UNDECIDED, WRONG, WRONG_ROW, notebook, squares
from tests.server.editor import editor, offset

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running():
    async with editor("--stdio") as running:
        yield running


@pytest_asyncio.fixture(loop_scope="module")
async def user(running):
    """One server serves all the tests, as it does all of a day's work."""
    yield running
    for uri in running.texts:
        running.close(uri)
    running.texts.clear()
    await running.marks("untitled:none")


@pytest.fixture
def at(tmp_path):
    """The address of a file in a fresh project, which is on disk only if it is given a text."""
    (tmp_path / ".git").mkdir()

    def at(name, text=None):
        if text is not None:
            (tmp_path / name).write_text(text)
        return (tmp_path / name).as_uri()

    return at


async def test_a_slip_is_shown_as_it_is_typed_and_goes_when_it_is_mended(user, at):
    user.open(uri := at("é notes.md", TRUE), TRUE)
    assert not (await user.pushed()).diagnostics
    user.type(uri, WRONG_ROW)
    pushed = await user.pushed()
    (slip,) = pushed.diagnostics
    assert (pushed.version, slip.severity, str(slip.range)) == (2, types.DiagnosticSeverity.Error, "4:9-4:26")
    assert "counterexample: at a = " in slip.message
    assert slip.related_information[0].location.range.start.line == 5
    assert await user.labels(uri) == "✓✗✗"
    await user.choose(uri, 5, "Fix: replace `+` with `-`")
    assert not (await user.pushed()).diagnostics
    assert await user.labels(uri) == "✓✓✓"


async def test_closing_a_buffer_takes_its_findings_away(user, at):
    user.open(uri := at("notes.md"), WRONG)
    assert (await user.pushed()).diagnostics
    user.close(uri)
    assert not (await user.pushed()).diagnostics


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.md", lambda text: text.replace("$$(", "Then <!-- 😀 𝐱 é --> $$(")),
        ("a.tex", lambda text: "\ufeff\f\u2028😀\n" + text.replace("\n", "\r\n")),
        ("a.md", lambda text: text.replace("\n", "\r")),
        ("a.ipynb", lambda text: json.dumps(json.loads(notebook(f"😀 {text}")), ensure_ascii=False)),
    ],
)
async def test_places_are_counted_as_the_editor_counts(user, at, name, saved):
    user.open(uri := at(name), text := saved(WRONG))
    (slip,) = await user.pulled(uri)
    (mark,) = await user.marks(uri)
    assert text[offset(text, slip.range.start) : offset(text, slip.range.end)] == "= a^2 + 2ab + b^2"
    assert text[: offset(text, mark.position)].endswith("(a-b)^2 =")
    assert (await user.hover(uri, slip.range.start.line, slip.range.start.character)).startswith("refuted")
    await user.choose(uri, slip.range.start.line, "Fix")
    assert user.texts[uri] == text.replace("+ 2ab", "- 2ab")


async def test_a_hover_tells_what_a_step_used_or_why_it_fails(user, at):
    user.open(uri := at("a.md"), GIVEN + "Define $c = a + b$.\n\n$$c - b = a$$\n\n$$a + 1 = a + 2$$")
    assert "uses the definition of `c`" in await user.hover(uri, 4, 3)
    assert "the left side is" in await user.hover(uri, 6, 8)
    assert await user.hover(uri, 0, 1) is None


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
async def test_an_action_adds_the_given_that_settles_a_step(user, at, name):
    user.open(uri := at(name), NEEDS_A_GIVEN)
    assert (await user.labels(uri), await user.pulled(uri)) == ("?", [])
    await user.choose(uri, 2, "Add")
    assert await user.labels(uri) == "✓"


@pytest.mark.parametrize(
    ("name", "lead"),
    [("a.md", ""), ("a.md", "> "), ("a.md", "1. "), ("a.md", "Then "), ("a.tex", "  "), ("a.tex", "So ")],
)
async def test_an_action_silences_one_finding(user, at, name, lead):
    user.open(uri := at(name), WRONG.replace("$$(", f"{lead}$$(") + "\nAlso\n\n$$a + a = 3a$$\n")
    assert len(await user.pulled(uri)) == 2
    await user.choose(uri, 2, "Ignore")
    (other,) = await user.pulled(uri)
    assert user.texts[uri].split("\n")[other.range.start.line] == "$$a + a = 3a$$"
    assert len(await user.marks(uri)) == 2


async def test_a_suspect_step_is_a_warning_and_its_fix_is_not_preferred(user, at):
    user.open(uri := at("a.md"), SUSPECT)
    (slip,) = await user.pulled(uri)
    fix = (await user.actions(uri, slip.range.start.line))[0]
    assert (slip.severity, fix.title[:4], fix.is_preferred) == (types.DiagnosticSeverity.Warning, "Fix:", False)


async def test_unsaved_macros_bear_on_the_chapter_that_uses_them(user, at):
    at("main.tex", r"\documentclass{book}\input{macros}\begin{document}\include{one}\end{document}")
    macros, chapter = at("macros.tex", r"\def\K{2}"), at("one.tex", text := GIVEN + r"\[ a + a = \K a \]")
    user.open(chapter, text, "latex")
    assert await user.labels(chapter) == "✓"
    user.open(macros, r"\def\K{3}", "latex")
    assert await user.labels(chapter) == "✗"
    user.close(macros)
    assert await user.labels(chapter) == "✓"


async def test_the_findings_of_a_part_are_shown_in_the_part(user, at):
    main = at("main.tex", text := rf"\documentclass{{article}}\begin{{document}}{GIVEN}\input{{part}}\end{{document}}")
    part = at("part.tex", "")
    user.open(main, text, "latex")
    user.open(part, r"\[ a + a = 3a \]", "latex")
    assert (await user.pulled(main), await user.labels(part)) == ([], "✗")


async def test_the_settings_hold_and_are_read_again(user, at):
    user.open(uri := at("a.md"), UNDECIDED)
    assert await user.pulled(uri) == []
    settings = at("pyproject.toml", "[tool.derivations]\nfail-on = 'unknown'")
    event = types.FileEvent(settings, types.FileChangeType.Created)
    user.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert [each.severity for each in await user.pulled(uri)] == [types.DiagnosticSeverity.Information]
    at("pyproject.toml", "[tool.derivations]\nfail-on = 1")
    user.save(uri)
    assert "must be one of" in (await user.pulled(uri))[0].message
    at("pyproject.toml", "[tool.derivations]\nexclude = ['a.md']")
    user.save(uri)
    assert await user.labels(uri) == ""


async def test_a_buffer_that_was_never_saved_is_checked(user):
    user.open("untitled:Untitled-1", GIVEN + "\\[a + a = 3a\\] % \\[a = b\\]", "latex")
    assert await user.labels("untitled:Untitled-1") == "✗"


async def test_work_on_an_overtaken_text_is_dropped(user, at):
    user.open(uri := at("a.md"), squares(500))
    user.type(uri, squares(501))
    user.type(uri, WRONG)
    pushed = await user.pushed()
    assert (pushed.version, len(pushed.diagnostics)) == (3, 1)


async def test_any_text_is_survived(user, at):
    draw, whole = random.Random(0), WRONG_ROW + NEEDS_A_GIVEN
    junk = ["\0", "\ud800", "$$", "{" * 500, "\\", "\r", "\\begin{align}", "<!--", "😀", r"\def\f{\f\f}\f", "\x1b[2J"]
    cuts = (sorted(draw.sample(range(len(whole)), 2)) for _ in range(2 * len(junk)))
    texts = ["", *(whole[:start] + each + whole[end:] for each, (start, end) in zip(junk * 2, cuts, strict=True))]
    for name in ("a.md", "a.tex", "a.ipynb"):
        user.open(uri := at(name), "")
        for text in texts:
            user.type(uri, text)
            assert not [each for each in await user.pulled(uri) if "internal error" in each.message]
            await user.actions(uri, 4)
            await user.hover(uri, 4, 10**6)
    user.type(at("a.md"), WRONG)
    assert await user.labels(at("a.md")) == "✗"


async def test_an_editor_that_pulls_gets_each_finding_once_in_its_own_units(at):
    capabilities = types.ClientCapabilities(
        text_document=types.TextDocumentClientCapabilities(diagnostic=types.DiagnosticClientCapabilities()),
        general=types.GeneralClientCapabilities(position_encodings=["utf-8"]),
    )
    async with editor("--no-cache", capabilities=capabilities) as user:
        user.open(uri := at("a.md"), TRUE)
        assert await user.pulled(uri) == []
        user.type(uri, WRONG.replace("$$(", "😀 $$("))
        (slip,) = await user.pulled(uri)
        assert slip.range.start.character == len("😀 $$(a-b)^2 ".encode())
        assert not user.client.diagnostics[uri]
