"""The checks of the other tests can fail."""

from derivations.report.pages.as_pdf import typeset
from tests.rendering.viewing import needs_tex, worst_overfull


def test_each_fault_of_a_page_is_seen(view, tmp_path):
    path = tmp_path / "bad.html"
    path.write_text(
        r'<img src="http://pictures.invalid/a.png"><a href="gone.html">\alpha</a><a href="#nowhere">b</a>'
        '<math></math><div style="width: 900px">c</div><script>window.ran = 1</script>'
    )
    seen = view(path)
    assert set(seen.faults()) == {"requests", "raw LaTeX", "dead links", "broken images", "no font", "sideways scroll"}
    assert len(seen.faults()["dead links"]) == 2
    assert seen.ran


@needs_tex
def test_an_overfull_line_is_seen():
    assert worst_overfull(typeset(r"\documentclass{article}\begin{document}a\rule{20cm}{1pt}\end{document}").log) > 5
