"""Cutting an author's display into the rows of its steps, and marking what a fix changes."""

import re

import pytest

from derivations.report.mathml import converted
from derivations.report.web.changes import change
from derivations.report.web.rows import Marked, cut


def symbols(markup):
    return re.sub(r"<[^>]*>|\s|&\w+;", "", markup)


def rows(text):
    marked = Marked(text)
    return [symbols(marked.typeset(left) + marked.typeset(right)) for left, right in cut(text, marked.links())]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = b = c", ["a=b", "=c"]),
        (r"\begin{aligned} a &= b \\[2pt] &= c \\ &\quad + d \end{aligned}.", ["a=b", "=c+d."]),
        (r"a = b, \quad c \le d", ["a=b,", "c≤d"]),
        (r"a &= b && \text{(why)} \nonumber \\ \Rightarrow c &= d", ["a=b(why)", "⇒c=d"]),
        (r"A = \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} = B", ["A=(1234)", "=B"]),
    ],
)
def test_each_step_gets_a_row_and_nothing_is_lost(text, expected):
    assert rows(text) == expected


def test_a_box_around_a_relation_is_not_cut():
    marked = Marked(r"\boxed{a = b}")
    assert not marked.stands_alone((0, marked.text.index("=")))


def test_a_long_row_typed_without_spaces_can_wrap():
    text = "+".join([r"\frac{a-b}{c}x^{-1}\left(y-z\right)"] * 6)
    markup = Marked(text).typeset((0, len(text)))
    assert markup.count("<math") == 6
    assert symbols(markup) == symbols(converted(text))


@pytest.mark.parametrize(
    ("before", "after", "terms"),
    [
        (r"y = e^{(x-m)^2}", r"y = e^{(x_i-m)^2}", ("x", "x_i")),
        (r"y = u_1 v", r"y = u_1^T v", ("u_1", "u_1^T")),
        (r"y = N s", r"y = (N-1) s", ("N", "(N-1)")),
        (r"y = a + b", r"y = a - b", ("+", "-")),
        (r"y = s^2", r"y = \frac{1}{N} s^2", ("", r"\frac{1}{N}")),
        (r"y = 2 a b", r"y = a b", ("2", "")),
    ],
)
def test_a_fix_is_told_in_whole_terms(before, after, terms):
    assert change(before, after).terms() == terms


def test_only_the_entries_that_change_are_marked():
    column = r"y = \begin{pmatrix} %s \\ 0 \\ %s \end{pmatrix}"
    changed = change(column % ("u", "v"), column % ("u^T", "v^T"))
    after = changed.after
    assert changed.terms() is None
    assert [after.text[start:end] for start, end in after.marks] == ["u^T", "v^T"]
