"""`@frozen` beside the standard library's frozen dataclass."""

import copy
from dataclasses import FrozenInstanceError, asdict, dataclass, field, replace
from functools import cached_property

import pytest

from judge_calibrator.frozen import frozen


def shapes(decorate):
    @decorate
    class Point:
        x: int
        tags: tuple = field(default=(), repr=False, hash=False)
        note: str = field(default="", compare=False)

        @cached_property
        def double(self):
            return 2 * self.x

    @decorate
    class Weighted(Point):
        weight: float = 1.0

    return [
        Point(1),
        Point(1, note="a"),
        Point(1, ("b",)),
        Point(2),
        Weighted(1),
        Weighted(1, weight=2),
    ]


def test_it_compares_hashes_prints_and_copies_as_a_frozen_dataclass():
    def seen(made):
        return [
            (repr(one), hash(one), asdict(one), one.double, repr(replace(copy.deepcopy(one), x=5)))
            for one in made
        ], [one == other for one in made for other in (*made, 1)]

    assert seen(shapes(frozen)) == seen(shapes(dataclass(frozen=True)))


@pytest.mark.parametrize("name", ["x", "note"])
def test_a_field_cannot_be_changed(name):
    with pytest.raises(FrozenInstanceError):
        setattr(shapes(frozen)[0], name, 3)
