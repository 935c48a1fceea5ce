from derivations import Verdict, check_notes


def last_step(folder, right_side):
    note = folder / "note.md"
    note.write_text(rf"Let $U$ and $V$ be random variables. Then $$\mathbb{{E}}[U V] = {right_side}.$$")
    return check_notes(note).steps[-1]


def test_a_refuted_moment_names_the_independence_that_it_needs(tmp_path):
    step = last_step(tmp_path, r"\mathbb{E}[U] \mathbb{E}[V]")
    assert step.verdict is Verdict.REFUTED
    assert "It holds if `U` and `V` are independent" in step.reason


def test_no_independence_is_named_where_none_would_help(tmp_path):
    step = last_step(tmp_path, r"\mathbb{E}[U] + \mathbb{E}[V]")
    assert step.verdict is Verdict.REFUTED
    assert "independent" not in step.reason
