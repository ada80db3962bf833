"""A threshold that is chosen on some labels and measured on others, and scores as probabilities."""

import numpy as np

import judge_calibrator as jc
from validity.harness import simulation, spread
from validity.made_up import SINGLE, World
from validity.replay import read
from validity.standard import Interval, Labels, Ratio, false_alarm, found

DESIGNS = [(SINGLE, "units"), ((0.5, 4), "units"), (SINGLE, "by-verdict")]
GOALS = {
    "band": {"max_false_acceptance": 0.2, "max_false_rejection": 0.1},
    "costs": {"false_pass_cost": 3, "false_fail_cost": 1},
}


def scored(design, judge, labels):
    (clusters, how), size = design, design[0][1]
    return World(judge, clusters).scored(), ((labels + 1500) // size, how, labels // size)


@simulation(
    spread(12, DESIGNS, [0.5, 0.85], [0.4, 0.9], [100, 400], list(GOALS)),
    140,
    [(DESIGNS[0], 0.5, 0.9, 400, "band")],
    100,
)
def holdout_errors(rng, draws, design, rate, skill, labels, goal):
    """Each draw chooses a threshold of its own, and so has a truth of its own."""
    file, plan = scored(design, (rate, skill), labels)
    bad, good = (file["judge"][file["human"] == kind] for kind in (0, 1))
    for result, labels in file.replays(rng, draws, plan, **GOALS[goal]):
        high, truths = read(result, "threshold", "judge_pass_from"), [0, 0]
        if isinstance(high, jc.Estimate):
            low = result.threshold.review_from or high
            truths = np.mean(bad >= high.value), np.mean(good < low.value)
            if goal == "band":
                yield Ratio("True false acceptance ÷ its cap of 20%", truths[0], 0.2, each=1)
                yield Ratio("Half of that cap ÷ true false acceptance", 0.1, truths[0])
        for key, truth in zip(("false_acceptance", "false_rejection"), truths, strict=True):
            figure = high if isinstance(high, jc.Refusal) else read(result.threshold.chosen, key)
            holdout = Labels(labels.count / 2, labels.rarer / 2)
            yield Interval(f"At the chosen threshold: `{key}`", figure, truth, holdout)


def probabilities(rng, draws, file, plan):
    for result, labels in file.replays(rng, draws, plan, scores_are="probabilities"):
        claims = read(result, "threshold", "probabilities")
        is_flagged = not isinstance(claims, jc.Refusal) and any(b.differs for b in claims.bins)
        yield read(claims, "brier"), labels, is_flagged


@simulation(
    spread(9, DESIGNS, [0.5, 0.9], [0.4, 0.9], [60, 400]), 140, [(DESIGNS[1], 0.5, 0.4, 400)], 100
)
def true_probabilities(rng, draws, design, rate, skill, labels):
    file, plan = scored(design, (rate, skill), labels)
    truth = np.mean((file["judge"] - file["human"]) ** 2)
    for brier, labels, is_flagged in probabilities(rng, draws, file, plan):
        yield Interval("Brier score", brier, truth, labels)
        yield false_alarm("true probabilities", is_flagged)


@simulation([(300,)], 60, [(300,)], 15)
def overconfident_scores(rng, draws, labels):
    file, plan = scored(DESIGNS[0], (0.5, 0.4), labels)
    score = file["judge"]
    file = file.plus(judge=(score**3 / (score**3 + (1 - score) ** 3)).round(3))
    for *_, is_flagged in probabilities(rng, draws, file, plan):
        yield found("overconfident scores", is_flagged)
