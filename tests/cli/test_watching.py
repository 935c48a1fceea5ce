import os
import signal

import pytest

from tests.cli.samples import GIVEN, TRUE, WRONG, start


@pytest.fixture
def watching():
    """Starts the command, and gives a function that waits for its next summary."""
    started = []

    def watching(*arguments):
        started.append(process := start("check", "--watch", *arguments))

        def summary():
            line = next(line for line in process.stdout if line[:1].isdigit() and " step" in line)
            next(line for line in process.stderr if line.startswith("Watching"))
            return line.partition(".")[0]

        return summary

    yield watching
    for process in started:
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == 130


def save(write, name, text):
    """As editors do."""
    os.replace(write(".draft", text), name)


def test_a_folder_is_checked_again_after_each_save(write, watching):
    write("book/a.md", TRUE)
    summary = watching("book")
    assert summary() == "1 step: 1 proved"
    save(write, "book/a.md", WRONG)
    assert summary() == "1 step: 1 refuted"
    write(".new/b.md", TRUE)
    os.rename(".new", "book/new")
    assert summary() == "2 steps: 1 proved, 1 refuted"
    os.remove("book/new/b.md")
    assert summary() == "1 step: 1 refuted"


def test_a_file_is_checked_again_when_its_macros_or_settings_change(write, watching):
    write("style/macros.tex", r"\def\K{2}")
    summary = watching(write("a.tex", r"\input{style/macros}" + GIVEN + r"\[ a + a = \K a \]"))
    assert summary() == "1 step: 1 proved"
    save(write, "style/macros.tex", r"\def\K{3}")
    assert summary() == "1 step: 1 refuted"
    save(write, "pyproject.toml", "[tool.derivations]\nignore = ['sides-differ']")
    assert summary() == "1 step: 1 refuted; 1 ignored"


def test_the_setting_does_not_hold_up_a_run_without_a_terminal(check, write):
    write("pyproject.toml", "[tool.derivations]\nwatch = true")
    assert check(write("a.md", TRUE)).status == 0
