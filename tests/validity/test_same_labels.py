"""How often the gate's sketch takes two made-up sets of labels for one."""

import numpy as np
import pytest

from judge_calibrator.release import sketch
from judge_calibrator.stats.randomness import sketch_hashes

LABELS, RUN, RATE = 400, 5000, 0.75


def sketch_of(ids, passed):
    keys = sketch_hashes([f"item-{number}" for number in ids])
    said = sketch_hashes(["fail", "pass"])[passed.astype(np.intp)]
    return sketch.Sketch.of(keys, said, passed.astype(np.int8), sketch.BUCKETS)


def share_taken_for_one(second_set, full):
    rng, alike = np.random.default_rng(11), []
    for _ in range(500 if full else 100):
        good, ids = rng.random(RUN) < RATE, rng.choice(RUN, LABELS, replace=False)
        other = sketch_of(*second_set(rng, good, ids))
        alike.append(sketch.are_alike(sketch_of(ids, good[ids]), other))
    return np.mean(alike)


def keeping(share):
    return lambda _, good, ids: (kept := ids[: int(share * LABELS)], good[kept])


def changing(share):
    return lambda rng, good, ids: (ids, good[ids] ^ (rng.random(LABELS) < share))


def drawn_afresh(rng, good, _):
    ids = rng.choice(RUN, LABELS, replace=False)
    return ids, good[ids]


@pytest.mark.parametrize("second_set", [keeping(0.9), keeping(0.25), changing(0.01)])
def test_a_cut_or_edited_copy_is_known_again(second_set, full):
    assert share_taken_for_one(second_set, full) >= 0.8


@pytest.mark.parametrize("second_set", [changing(0.1), drawn_afresh])
def test_fresh_labels_are_seldom_taken_for_a_copy(second_set, full):
    assert share_taken_for_one(second_set, full) <= 0.05
