"""Each question about the data is seldom asked of an honest file, and is asked where it is due."""

from itertools import product

import numpy as np

import judge_calibrator as jc
from validity.harness import simulation, spread
from validity.made_up import cell_shares
from validity.observations import random_counts
from validity.replay import report
from validity.standard import false_alarm, found

SKILLS, SIZES = [0.1, 0.6, 0.95], [30, 100, 1000]


def is_asked(result, code=""):
    figure = result.pass_rate
    return isinstance(figure, jc.Question) and figure.refused.startswith(code)


def views(rng, size, skill, count=2):
    """The quality of some items, and then what each further judge or rater sees of it."""
    quality, *noises = rng.normal(size=(count, size))
    return quality, *(skill * quality + (1 - skill**2) ** 0.5 * noise for noise in noises)


def grades(seen, low, high):
    return np.clip(np.round((low + high) / 2 + seen * (high - low) / 4), low, high)


def placeholders(rng, planted, skill, size, lean):
    """Planted: False fills the rows that nobody labelled."""
    quality, seen = views(rng, size, skill)
    human = (quality > -0.5) & (rng.random(size) < (0.1 if planted else 1))
    return is_asked(report({"human": human, "judge": seen + lean > -0.5}), "placeholder" * planted)


def no_answer_codes(rng, planted, skill, size, lean):
    """Zero is a real score. Planted: −1 marks the items that were skipped."""
    quality, seen = views(rng, size, skill)
    human, judge = grades(quality, 0, 5), grades(seen + lean, 0, 5)
    human[rng.random(size) < 0.1 * planted] = -1
    return is_asked(report({"human": human, "judge": judge}, pass_from=3), "no_answer" * planted)


def different_scales(rng, planted, skill, size, lean):
    """The judge shuns the ends of the scale. Planted: its scale stops at 5."""
    quality, seen = views(rng, size, skill)
    judge = grades(seen, 1, 5) if planted else grades(0.7 * seen + lean, 1, 10)
    result = report({"human": grades(quality, 1, 10), "judge": judge}, pass_from=5)
    return is_asked(result, "different_scales" * planted)


def swapped_names(rng, planted, skill, size, lean):
    """The judge leans to a seat. Planted: its second verdict names the seat."""
    quality, first, second = views(rng, size, skill, 3)
    said = {"human": quality, "judge": first + lean, "swapped": (second - lean) * (1 - 2 * planted)}
    return is_asked(
        report({name: np.where(x > 0, "A", "B") for name, x in said.items()}), "swapped"
    )


def rater_words(rng, planted, skill, size, lean):
    """One rater is harsher or kinder. Planted: they use the scale upside down."""
    quality, other, seen = views(rng, size, skill, 3)
    said = {"rater_1": quality, "rater_2": (other + lean) * (1 - 2 * planted), "judge": seen}
    result = report({name: grades(x, 1, 5) for name, x in said.items()}, pass_from=3)
    return is_asked(result, "rater_words" * planted)


def related_rows(rng, planted, skill, size, lean):
    """An unnamed key that has no bearing on the labels. Planted: it has."""
    quality, seen = views(rng, size, skill)
    customer = rng.integers(0, size // 6, size)
    shared = 2 * planted * rng.normal(size=size)[customer]
    columns = {"human": quality + shared > -0.5, "judge": seen + shared + lean > -0.5}
    return is_asked(report(columns | {"customer_id": customer}), "related_rows" * planted)


def copies(rng, planted, skill, size, lean):
    """Two files of different items, with no id. Planted: one file twice, in another order."""
    quality, seen = views(rng, 2 * size, skill)
    columns = {"human": quality > -0.5, "judge": seen + lean > -0.5}
    columns["topic"] = rng.integers(0, 3, 2 * size)
    second = rng.permutation(size) if planted else np.arange(size, 2 * size)
    files = [{name: x[at] for name, x in columns.items()} for at in (np.arange(size), second)]
    try:
        return jc.report(files, judge="judge", human="human", sampling="random").rows.left_out > 0
    except jc.InputError as error:
        if not error.answers:
            raise
        return True


def percent_or_count(rng, planted, skill, size, lean):
    """A run of which under 100 pass. Planted: 5,000 items, and their percentage."""
    recall = (1 + skill) / 2
    shares = cell_shares(0.3 + lean / 4, recall, recall)
    *cells, run, passes = random_counts(rng, 1, shares, size, 5000 if planted else 150)[:, 0]
    passes = round(100 * passes / run) if planted else passes
    return is_asked(jc.estimate(*cells, run, passes, sampling="random"), "percent_or_count")


QUESTIONS = {
    one.__name__.replace("_", " "): one
    for one in (
        *(placeholders, no_answer_codes, different_scales, swapped_names),
        *(rater_words, related_rows, copies, percent_or_count),
    )
}
HONEST = spread(6, SKILLS, SIZES, [-0.7, 0, 0.7])


@simulation(
    [(name, *one) for name, one in product(QUESTIONS, HONEST)],
    100,
    [(name, 0.6, 100, 0.7) for name in QUESTIONS],
    40,
)
def honest_files(rng, draws, name, *setting):
    return (false_alarm(name, QUESTIONS[name](rng, False, *setting)) for _ in range(draws))


@simulation(product(QUESTIONS, [0.7, 0.95]), 40, [(name, 0.95) for name in QUESTIONS], 6)
def misleading_files(rng, draws, name, skill):
    return (found(name, QUESTIONS[name](rng, True, skill, 300, 0), 0.9) for _ in range(draws))
