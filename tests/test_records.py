from dataclasses import field, replace

from derivations.records import record, unique


@record
class Point:
    x: int
    note: str = field(default="", compare=False, repr=False)


@record
class Marked(Point):
    mark: str = ""


@unique
class Place:
    x: int


def test_records_are_equal_by_class_and_compared_fields():
    assert len({Point(1), Point(1, "other"), replace(Point(2), x=1)}) == 1
    assert len({Point(1), Point(2), Marked(1), Marked(1, mark="a")}) == 4


def test_a_unique_record_equals_only_itself():
    assert len({Place(1), Place(1)}) == 2


def test_the_repr_that_keys_the_cache_has_every_shown_field():
    assert repr(Marked(1, "hidden", "a")) == "Marked(x=1, mark='a')"
