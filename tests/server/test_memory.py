from derivations.server import checking
from derivations.server.checking import Buffer, Checker
from derivations.server.memos import memos
from tests.cli.samples import squares


def test_what_is_remembered_of_old_edits_is_let_go(monkeypatch):
    monkeypatch.setattr(checking, "_CHECKS_BETWEEN_CLEARINGS", 10)
    checker, sizes = Checker(no_cache=True), []
    for number in range(1, 21):
        (checked,) = checker.check(Buffer(squares(1, start=100 + number), None), {}, None, lambda: None)
        (step,) = checked.steps
        assert step.verdict == "proved"
        if number in (10, 19, 20):
            sizes.append(sum(memo.cache_info().currsize for memo in memos()))
    after_clearing, before_the_next, after_the_next = sizes
    assert after_the_next <= after_clearing < before_the_next
