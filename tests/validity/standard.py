"""What a simulation observes in a draw, and the one standard that all of it is held to.

The limits follow from the baselines named here, and no simulation has others for its intervals.
A figure that misses one is listed in shortfalls.py; the limit stays.
"""

from dataclasses import dataclass
from math import exp, sqrt
from statistics import fmean

import numpy as np
from scipy.special import bdtrc, ndtri

import judge_calibrator as jc

Z = ndtri(0.975)
FLOOR, RARE_FLOOR = 0.92, 0.90
"""Of coverage in each setting. Rare: under one label of a class is expected."""
LEAST_AVERAGE, MOST_AVERAGE = 0.945, 0.97
MOST_WIDTH = 1.25
"""On average, against an oracle: ± z times the estimate's true root-mean-square error. Where that
is narrower than Wilson's interval for none seen among the labels, the baseline is Wilson's."""
HEADLINE_WIDTH = 0.88
"""Against humans alone, from a random draw. The target was set before the product was built."""
MOST_REFUSED = 0.01
"""In each setting, besides the draws whose labels lack a class that the figure needs."""
MOST_BIAS = 0.2
"""In the estimate's own standard deviations. This much costs half a point of coverage."""
EACH, POOLED = 3, 2
"""The standard errors of simulation allowed to each of many settings, and to their average."""
EMPTY_CLASS = {"no_human_passes", "no_human_fails", "one_class"}


@dataclass(frozen=True)
class Check:
    name: str
    value: float
    limit: float
    allowance: float
    """For simulation error."""
    sign: int = 1
    """1 for a ceiling, and -1 for a floor."""
    setting: object = "all"

    @property
    def excess(self):
        return self.sign * (self.value - self.limit)

    @property
    def fails(self):
        return not self.excess <= self.allowance


@dataclass(frozen=True)
class Row:
    """A line of a measured table."""

    title: str
    cells: dict
    checks: list


def share_check(name, hits, draws, limit, errors, sign=1, setting="all"):
    """The allowance is exact, since a normal one misjudges rare events."""
    chance = limit if sign > 0 else 1 - limit
    tail = bdtrc(np.arange(draws + 1), draws, chance)
    most = np.argmax(ndtri(tail) <= -errors)
    return Check(name, hits / draws, limit, most / draws - chance, sign, setting)


def worst(checks):
    return max(checks, key=lambda check: check.excess - check.allowance)


def mean_check(name, pairs, limit, sign=1):
    """Each pair is a setting's value and its standard error."""
    values, errors = np.array(pairs).T
    return Check(name, values.mean(), limit, POOLED * np.hypot.reduce(errors) / len(pairs), sign)


def _size(draws):
    return {"Settings × draws": f"{len(draws)} × {round(fmean(draws)):,}"}


@dataclass(frozen=True)
class Labels:
    count: float
    rarer: float
    """How many labelled items, or clusters, are expected in the rarer class."""

    @staticmethod
    def at(count, rate):
        return Labels(count, count * min(rate, 1 - rate))


@dataclass(frozen=True)
class Interval:
    """A figure beside its truth. A list of figures covers only if all of them do.

    The arrays that `jc.pass_rate` gives stand for many draws at once.
    """

    title: str
    figure: object
    truth: object
    labels: Labels
    reach: float = Z
    """The oracle's multiple of the true error, which is larger for many figures at once."""
    unbiased: bool = False

    def _figures(self):
        return self.figure if isinstance(self.figure, list) else [self.figure]

    def _errors(self):
        """Draws × figures × (value, low, high), less the truth. None for a refusal."""
        if any(isinstance(one, jc.Refusal) or one.low is None for one in self._figures()):
            return None
        found = np.array([(one.value, one.low, one.high) for one in self._figures()], float)
        errors = found.reshape(len(found), 3, -1) - np.reshape(self.truth, (-1, 1, 1))
        return errors.transpose(2, 0, 1)

    @staticmethod
    def tally(seen):
        answers = [errors for one in seen if (errors := one._errors()) is not None]
        codes = {getattr(f, "refused", None) for one in seen for f in one._figures()} - {None}
        rarer = fmean(one.labels.rarer for one in seen)
        found = Coverage(
            refused=len(seen) - len(answers),
            most_refused=min(1, MOST_REFUSED + exp(-rarer) * bool(codes & EMPTY_CLASS)),
            codes=codes,
            floor=RARE_FLOOR if rarer < 1 else FLOOR,
        )
        if answers:
            found.measure(np.concatenate(answers), seen[0], fmean(x.labels.count for x in seen))
        return found


@dataclass
class Coverage:
    """What the intervals of one setting came to."""

    refused: int
    most_refused: float
    codes: set
    floor: float
    answered: int = 0
    covered: int = 0
    width: tuple | None = None
    """Against the baseline, and the standard error of that."""
    bias: float | None = None

    def measure(self, errors, first, labels):
        value, low, high = errors.transpose(2, 0, 1)
        self.answered, self.covered = len(errors), ((low <= 0) & (high >= 0)).all(axis=1).sum()
        widths, squares = (high - low).mean(axis=1), (value**2).mean(axis=1)
        oracle = 2 * first.reach * np.sqrt((value**2).mean(axis=0)).mean()
        unseen = Z**2 / (labels + Z**2)
        ratio, variance = widths.mean() / max(oracle, unseen), widths.var() / widths.mean() ** 2
        if oracle > unseen:
            variance += squares.var() / (2 * squares.mean()) ** 2
        self.width = ratio, ratio * sqrt(variance / len(errors))
        if first.unbiased:
            self.bias = abs(value.mean()) / value.std()

    @property
    def draws(self):
        return self.answered + self.refused

    @staticmethod
    def row(title, settings):
        refusals = worst(
            share_check("refusals", s.refused, s.draws, s.most_refused, EACH, 1, (name, s.codes))
            for name, s in settings.items()
        )
        draws = [s.draws for s in settings.values()]
        refused = {"Refused": f"{sum(s.refused for s in settings.values()) / sum(draws):.1%}"}
        if not (given := {name: s for name, s in settings.items() if s.answered}):
            blank = dict.fromkeys(("Worst coverage", "Average", "Width"), "")
            return Row(title, _size(draws) | blank | refused, [refusals])
        pooled = np.sum([(s.covered, s.answered) for s in given.values()], axis=0)
        width = mean_check("width", [s.width for s in given.values()], MOST_WIDTH)
        checks = [
            worst(
                share_check("worst coverage", s.covered, s.answered, s.floor, EACH, -1, name)
                for name, s in given.items()
            ),
            share_check("low average", *pooled, LEAST_AVERAGE, POOLED, -1),
            share_check("high average", *pooled, MOST_AVERAGE, POOLED),
            width,
            refusals,
        ]
        if biases := [
            Check("bias", s.bias, MOST_BIAS, EACH / sqrt(s.answered), 1, name)
            for name, s in given.items()
            if s.bias is not None
        ]:
            checks.append(worst(biases))
        cells = {
            "Worst coverage": f"{min(s.covered / s.answered for s in given.values()):.1%}",
            "Average": f"{pooled[0] / pooled[1]:.1%}",
            "Width": f"{width.value:.2f}",
        }
        return Row(title, _size(draws) | cells | refused, checks)


@dataclass(frozen=True)
class Event:
    """Something that may happen in at most a share of the draws, or with `sign=-1` at least."""

    title: str
    happened: object
    """In one draw, or in each of many."""
    limit: float
    sign: int = 1

    @staticmethod
    def tally(seen):
        happened = np.hstack([one.happened for one in seen]).astype(bool)
        return Share(happened.sum(), len(happened), seen[0].limit, seen[0].sign)


def false_alarm(title, fired, most=0.05):
    return Event(f"False alarm: {title}", fired, most)


def found(title, fired, least=0.8):
    return Event(f"Found: {title}", fired, least, -1)


@dataclass(frozen=True)
class Share:
    hits: int
    draws: int
    limit: float
    sign: int

    @staticmethod
    def row(title, settings):
        each = list(settings.values())
        limit, sign, draws = each[0].limit, each[0].sign, [s.draws for s in each]
        pooled = share_check("average", sum(s.hits for s in each), sum(draws), limit, POOLED, sign)
        one = worst(
            share_check("worst setting", s.hits, s.draws, limit, EACH, sign, name)
            for name, s in settings.items()
        )
        cells = {
            "Worst": f"{(max if sign > 0 else min)(s.hits / s.draws for s in each):.1%}",
            "Average": f"{pooled.value:.{2 if limit < 0.01 else 1}%}",
            "Limit": f"{'≤' if sign > 0 else '≥'} {100 * limit:g}%",
        }
        return Row(title, _size(draws) | cells, [one, pooled])


@dataclass(frozen=True)
class Ratio:
    """A value whose mean is at most `most` times its baseline's, and `each` in every setting."""

    title: str
    value: object
    baseline: object
    most: float = 1.0
    each: float | None = None

    @staticmethod
    def tally(seen):
        value, baseline = np.hstack([np.reshape((x.value, x.baseline), (2, -1)) for x in seen])
        ratio = value.mean() / baseline.mean()
        error = np.std(value - ratio * baseline) / baseline.mean() / sqrt(len(value))
        return MeanRatio(ratio, error, len(value), seen[0].most, seen[0].each)


@dataclass(frozen=True)
class MeanRatio:
    ratio: float
    error: float
    draws: int
    most: float
    each: float | None

    @staticmethod
    def row(title, settings):
        each = list(settings.values())
        checks = [mean_check("average", [(s.ratio, s.error) for s in each], each[0].most)]
        cells = {
            "Worst": f"{max(s.ratio for s in each):.2f}",
            "Average": f"{checks[0].value:.2f}",
            "Limit": f"≤ {each[0].most:.2f}",
        }
        if limit := each[0].each:
            cells["Limit"] += f"; each ≤ {limit:.2f}"
            checks.append(
                worst(
                    Check("worst setting", s.ratio, limit, EACH * s.error, 1, name)
                    for name, s in settings.items()
                )
            )
        return Row(title, _size([s.draws for s in each]) | cells, checks)
