"""A function that is defined "for x > 0" is not known anywhere else."""

from dataclasses import replace

from derivations.read.forms import ranges

from ..environment import Kind, Known, Scope
from .links import Link, Role, Setting


class Confined:
    def __init__(self) -> None:
        self._ranges: dict[object, tuple[Known, ranges.Range]] = {}

    def note(self, link: Link, known: Known) -> None:
        if link.role is Role.DEFINITION:
            self._ranges.pop(known.key, None)
            conditions = (
                each.chain for each in link.setting.said.heard.statements if each.is_aside or not each.displayed
            )
            following = link.setting.said.heard.formulas[link.statement.slot + 1 :][:1]
            lone = (chains[0].sides[0] for chains in following if chains and not chains[0].signs)
            intervals = (ranges.on_interval(link.left, each) for each in lone)
            if within := ranges.range_of(link.left, conditions) or next(intervals, None):
                self._ranges[known.key] = known, within

    def within_range(self, setting: Setting, position: int) -> Setting:
        """With a doubt in place of each definition that this link uses outside its range."""
        for known, within in self._ranges.values():
            current = setting.environment.current(known.key, known.subjects[-1])
            if current and ranges.is_left(within, setting.statement.chain.link(position)):
                origin = known.origin._replace(words="{} is defined only within a range (line {line})")
                doubt = Known(Kind.DOUBT, None, origin, setting.stamp, known.subjects, known.filed_under)
                results = setting.environment.about(known.subjects[-1], Kind.RESULT)
                environment = setting.environment.without({current, *results}.__contains__)
                setting = replace(setting, environment=environment.with_known(doubt, Scope.SECTION))
        return setting
