"""Files that include each other."""

import pickle
from pathlib import Path

import pytest

from derivations.documents.finding import Finder
from derivations.read.scan import inputs
from tests.read.scan.scanned import displays, scan_project, write_project

MAIN = r"\documentclass{book}\begin{document}"


@pytest.mark.parametrize(
    "files",
    [
        {
            "p.qmd": "$$a$$\n\n{{< include sub/_x.qmd >}}\n\n$$c$$",
            "sub/_x.qmd": "{{< include _y.qmd >}}",
            "_y.qmd": "$$b$$",
        },
        {
            "s/d/p.qmd": '$$a$$\n{{< include "/_x.qmd" >}}\n$$c$$',
            "s/_quarto.yml": "",
            "s/_x.qmd": "---\na: $$z$$\n---\n$$b$$",
        },
        {"p.md": "$$a$$\n:::{include} x.inc\n:::\n$$c$$", "x.inc": "$$b$$"},
        {"p.md": "$$a$$\n```{include} x.md\n:start-line: 1\n:end-line: 2\n```\n$$c$$", "x.md": "$$y$$\n$$b$$\n$$z$$"},
        {
            "p.md": "$$a$$\n```{include} x.md\n:start-after: <!-- from -->\n:end-before: '# To'\n```\n$$c$$",
            "x.md": "$$y$$\n<!-- from -->\n$$b$$\n# To\n$$z$$",
        },
        {"p.md": "$$a$$\n```{include} x.md\n:literal:\n```\n$$b$$\n\n$$c$$", "x.md": "$$z$$"},
        {"p.Rmd": "$$a$$\n```{r, child = c('x.Rmd', 'y.Rmd')}\n```", "x.Rmd": "$$b$$", "y.Rmd": "$$c$$"},
        {"p.qmd": "$$a$$\n```{r}\n#| child: x.qmd\n```\n$$c$$", "x.qmd": "$$b$$"},
        {
            "d/p.md": "$$a$$\n\n{% include x.md %}\n\n{% include_relative y.md %}",
            "_includes/x.md": "$$b$$",
            "d/y.md": "$$c$$",
        },
        {"p.mdx": "import Part from './_x.mdx'\n\n$$a$$\n\n<Part />\n\n$$c$$", "_x.mdx": "$$b$$"},
        {"p.Rnw": "\\[a\\]\n<<child='x.Rnw'>>=\n@\n\\SweaveInput{y}", "x.Rnw": r"\[b\]", "y.Rnw": r"\[c\]"},
        {
            "p.ltx": r"\import{one/}{x} \input{z}",
            "one/x.tex": r"\input{z} \subimport{two/}{y}",
            "one/z.tex": r"\[a\]",
            "one/two/y.tex": r"\[b\]",
            "z.tex": r"\[c\]",
        },
        {
            "p.tex": r"\def\at{d}\def\talk#1{\input{\at/t#1}}\[a\]\talk1\talk2",
            "d/t1.tex": r"\[b\]",
            "d/t2.tex": r"\[c\]",
        },
        {"p.tex": r"\def\input@path{{none/}{text/}}\[a\]\input{x}\[c\]", "text/x.tex": r"\[b\]"},
        {"p.tex": r"\documentclass{own}\[a\]\[\f\]\[c\]", "own.cls": r"\LoadClass{base}", "base.cls": r"\def\f{b}"},
    ],
    ids=range(15),
)
def test_an_include_stands_for_its_text(tmp_path, files):
    document = scan_project(tmp_path, files)
    assert (displays(document), document.warnings) == (["a", "b", "c"], ())


def scanned(folder, *names, buffers=None):
    return [task.scan() for task in Finder(buffers=buffers).paths(str(folder / name) for name in names)]


def reported(document):
    return [formula.text for formula in document.formulas() if document.reports(formula.source.file)]


WHOLES = [
    {
        "main.tex": MAIN + r"\[a\] \input{d/one} \input{d/two} \input{gone} \[z\]",
        "d/one.tex": r"\[b\]",
        "d/two.tex": r"\[c\] \input{d/inner}",
        "d/inner.tex": r"\[d\]",
    },
    {
        "main.qmd": "$$a$$\n\n{{< include d/one.qmd >}}\n{{< include d/two.qmd >}}\n{{< include gone.qmd >}}\n\n$$z$$",
        "d/one.qmd": "$$b$$",
        "d/two.qmd": "$$c$$\n\n{{< include d/inner.qmd >}}",
        "d/inner.qmd": "$$d$$",
    },
]


@pytest.mark.parametrize("files", WHOLES, ids=["latex", "quarto"])
def test_a_part_is_read_within_its_document_and_reported_once(tmp_path, files):
    write_project(tmp_path, files)
    main, one, two, inner = files
    (alone,) = scanned(tmp_path, two)
    assert (displays(alone), reported(alone), alone.warnings) == (["a", "b", "c", "d"], ["c", "d"], ())
    assert [reported(each) for each in scanned(tmp_path, inner, one)] == [["b", "d"]]
    for names in (["."], [one, main]):
        assert [reported(each) for each in scanned(tmp_path, *names)] == [["a", "b", "c", "d", "z"]]


def test_a_chapter_is_read_after_what_the_main_file_says_before_it(tmp_path):
    main = MAIN + r"\input{notation} \include{one} \[c\] \include{two}"
    write_project(tmp_path, {"main.tex": main, "notation.tex": r"\[a\]", "one.tex": r"\[b\]", "two.tex": r"\[d\]"})
    found = [(displays(each), reported(each)) for each in scanned(tmp_path, "main.tex")]
    assert found == [(["a", "c"], ["a", "c"]), (["a", "b"], ["b"]), (["a", "c", "d"], ["d"])]


def test_an_input_that_tex_passes_over_is_still_checked(tmp_path):
    write_project(tmp_path, {"main.tex": MAIN + r"\iffalse \input{old} \fi", "old.tex": r"\[a\]"})
    assert [reported(each) for each in scanned(tmp_path, ".")] == [[], ["a"]]


@pytest.mark.parametrize("opening", ["", "% !TEX root = ../print/b.tex\n", r"\documentclass[../print/b]{subfiles}"])
def test_a_chapter_finds_its_main_file_in_another_folder(tmp_path, opening):
    mains = {f"print/{name}.tex": MAIN + rf"\def\f{{{name}}} \subfile{{../text/one}}" for name in "ab"}
    assert displays(scan_project(tmp_path, {"text/one.tex": opening + r"\[\f\]", **mains})) == ["b" if opening else "a"]


def test_unsaved_buffers_stand_for_their_files(tmp_path):
    write_project(tmp_path, {"main.tex": MAIN, "macros.tex": r"\def\f{old}"})
    buffers = {
        tmp_path / "main.tex": MAIN + r"\input{macros} \include{new}",
        tmp_path / "macros.tex": r"\def\f{a}",
        tmp_path / "new.tex": r"\[\f\]",
    }
    (task,) = Finder(buffers=buffers).paths([str(tmp_path / "new.tex")])
    document = pickle.loads(pickle.dumps(task)).scan()
    assert displays(document) == ["a"]
    assert set(buffers) <= set(document.dependencies)


def test_a_file_that_is_missing_is_a_dependency(tmp_path):
    assert tmp_path / "later.tex" in scan_project(tmp_path, {"a.tex": r"\input{later}"}).dependencies


def test_each_chapter_of_a_book_is_read_a_fixed_number_of_times(tmp_path, monkeypatch):
    chapters = {f"c{n}.tex": rf"\[\last\] \def\last{{{n}}}" for n in range(30)}
    includes = "".join(rf"\include{{{name}}}" for name in chapters)
    write_project(tmp_path, {"main.tex": MAIN + includes, **chapters})
    skimmed, skim = [], inputs._skim
    monkeypatch.setattr(inputs, "_skim", lambda text, macros: (skimmed.append(text), skim(text, macros)))
    found = {Path(each.file).name: displays(each) for each in scanned(tmp_path, ".")}
    assert [found[name] for name in chapters][1:] == [[str(n)] for n in range(29)]
    assert len(skimmed) <= 4 * len(chapters)


def test_mathematics_in_another_markup_is_named(tmp_path):
    write_project(tmp_path, {"a.md": "", "b.rst": ".. math:: a", "c.rst": ".. math:: b", "d.rst": "Words."})
    (finder := Finder()).paths([str(tmp_path)])
    (problem,) = finder.problems
    assert (Path(problem.file).name, problem.warning) == ("b.rst", True)
    assert "nor 1 more" in problem.message
