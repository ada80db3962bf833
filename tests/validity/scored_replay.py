"""Replays of files whose judges give scores, through the report's own study."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from judge_calibrator.stats.rates import corrected_rate
from scipy.stats import norm

import judge_calibrator as jc
from judge_calibrator.api.findings import Findings
from judge_calibrator.data.model import MISSING
from judge_calibrator.questions.rate import headline
from judge_calibrator.study.study import Study
from validity.standard import measure


@lru_cache(maxsize=4)
def made_up(rate, skill, size=1, judges=1, systems=1):
    """Every item labelled, in clusters of `size`. Each score is the true chance of a pass, given
    what that judge saw."""
    rng, count = np.random.default_rng(0), 48_000
    cluster = np.arange(count) // size

    def latent():
        return (rng.normal(size=count)[cluster] + rng.normal(size=count)) / 2**0.5

    quality, noise = latent(), (1 - skill**2) ** 0.5
    seen = [skill * quality + noise * latent() for _ in range(judges)]
    scores = {
        f"judge {at}": norm.cdf((skill * one + norm.ppf(rate)) / noise).round(3)
        for at, one in enumerate(seen)
    }
    columns = {"human": (quality > -norm.ppf(rate)).astype(int), "cluster": cluster}
    roles = {"cluster": "cluster"} if size > 1 else {}
    if systems > 1:
        columns["system"] = np.digitize(quality + 2 * latent(), np.linspace(-2, 2, systems - 1))
        roles["system"] = "system"
    bar = float(np.quantile(scores["judge 0"], 1 - 0.95 * rate).round(2))
    found = jc.report(
        columns | scores, human="human", judge=list(scores), judge_pass_from=bar, **roles
    )
    return found.study


def replay(rng, file, labels, run, sampling="random", size=1, **options):
    """The findings on a fresh run. Whole clusters are labelled, unless the draw is by verdict."""
    total = (labels + run) // size * size
    index = rng.integers(0, file.size // size, total // size).repeat(size) * size
    items = file.items.take(index + np.arange(total) % size)
    hidden = np.arange(total) >= labels
    if sampling == "by-verdict":
        hidden[:] = True
        for verdict in (0, 1):
            members = np.flatnonzero(file.judge.passed[index + np.arange(total) % size] == verdict)
            hidden[rng.permutation(members)[: labels // 2]] = False
    items.human.level[hidden] = items.human.passed[hidden] = MISSING
    items = replace(items, cluster=np.arange(total, dtype=np.int32) // size if size > 1 else None)
    return Findings(Study.of(items, replace(file.settings, sampling=sampling, options=options)))


def headline_setting(name, rng, file, labels, draws, **drawn):
    """The baseline is the headline from the first judge's passes and fails alone."""
    truth, graded, plain = file.items.human.passed.mean(), [], []
    for _ in range(draws):
        study = replay(rng, file, labels, 3000, **drawn).study
        if not study.closed:
            graded.append(headline.corrected_rate(study, study.design))
            plain.append(corrected_rate(study.design, study.passing[0], 0.95).interval)
    low, high = zip(*((one.low, one.high) for one in graded), strict=True)
    baseline = np.mean([one.high - one.low for one in plain])
    return measure(name, truth, low, high, baseline, min(truth, 1 - truth) * labels < 1)
