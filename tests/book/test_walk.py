"""The ten-minute walk shows what its commands print, and they print what its text says."""

import re

import pytest

from tests.book.walking import WALK, followed


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    return followed(tmp_path_factory.mktemp("walk"))


def test_the_outputs_are_those_of_today(today):
    assert today == WALK.read_text("utf-8"), "run `python -m tests.book.walking`, and reread the page"


def test_each_section_settles_what_it_says(today):
    """Writing the outputs anew must not hide that the story no longer holds."""
    counts = re.findall(r"^5 steps: ([^.]*)", today, re.MULTILINE)
    assert counts == [
        "1 proved, 3 refuted, 1 unknown",
        "1 proved, 3 refuted, 1 unknown",
        "3 proved, 1 refuted, 1 unknown",
        "4 proved, 1 refuted",
        "4 proved, 1 refuted; 1 ignored",
        "4 proved, 1 refuted; 1 ignored",
        "3 proved, 2 refuted; 1 ignored",
    ]
    assert re.findall(r"^exit status (\d)", today, re.MULTILINE) == ["0", "1"]
    assert re.search(r"add: (% given: .*)", today)[1] == re.search(r"^\+(% given: .*)", today, re.MULTILINE)[1]
