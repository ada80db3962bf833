"""Where the product misses the standard: by simulation, row and check, the value and the reason."""

NO_FAILURE_SEEN = (
    "At 99% and more, most draws hold no failure. An interval that keeps its floor there covers "
    "more on average, and is a little wider than Wilson's."
)
UNSEEN_ERRORS = (
    "Where a judge is near-perfect, or a class is rare, the estimate hardly varies, but the "
    "interval allows for errors that the labels have not shown yet."
)
UNSEEN_SURPRISES = (
    "With the predictor, every stratum allows for a label that it got wholly wrong. That weighs "
    "most in a part of the run, such as one system."
)
OUT_OF_RANGE = (
    "`by-label` is refused where Rogan–Gladen gives no rate from 0 to 1. With a weak judge and "
    "rare failures, that is over half of the draws."
)
HEAVY_STRATUM = (
    "Where a stratum with a share of 85% has hardly a failure, its few labels leave the interval "
    "up to four times as wide as the true error."
)
UNSEEN_CLUSTER = (
    "On few clusters, a share near 0 or 1 allows for a whole cluster of errors that was not drawn."
)
SPANNED_STRATA = (
    "A stratum or a class of cluster sizes with no labels counts as all good and as all bad, so "
    "these intervals cover more than 97%."
)
SPANNED_TWICE = (
    "A gap spans such clusters for each system separately, and is about three times as wide as "
    "its true error."
)
UNSEEN_AT_THE_BAR = (
    "With a good judge, a decision takes over half of ppi_py's fixed size. That "
    "size rests on the judge's errors at the true rate, and the score interval allows for the "
    "further errors that a rate on the bar would take."
)
GROSS_ERROR = (
    "On a scale, the intervals allow for a gross error that a good judge never makes in these "
    "files. For a near-perfect judge on 11 points they are 3 to 12 times as wide as the true error."
)
NEAR_COPIES = (
    "So few items differ between near copies that the interval allows for about two more, and "
    "covers more than 97%."
)
ONLY_THE_FLOOR = (
    "A draw for a gap gives identical prompts only the floor. The rate's interval allows for "
    "failures among them that so few labels have not shown."
)
TOO_FEW_TO_TUNE = (
    "A cap needs enough bad labels on the development side. 100 labels in clusters, at a pass rate "
    "of 85%, often have too few, and no threshold is chosen."
)
SPREAD_THIN = (
    "Only 30 labels, spread over scores or slices, give intervals twice as wide as the true error. "
    "Draw so few uniformly."
)
OVERCAUTIOUS = (
    "A pilot of 50 cannot show that a judge is near-perfect, so the cautious plan then asks for "
    "far more labels than it needs."
)
REAL_ZEROS = (
    "A near-useless judge does not rank the items with a real score of 0 low, so the report often "
    "asks whether 0 means no answer."
)
HARSH_JUDGE = (
    "In 30 rows, a harsh judge on a scale of 1 to 10 often stops at 7, and the report asks whether "
    "its scale is another."
)
SPANNED_UNSURE = (
    "An item that lacks a label on one criterion is unsure, and the interval spans both ways of "
    "settling it."
)
FEW_CHANGES = (
    "Where a revision is expected to change under five labels, the interval allows for changes "
    "not yet seen, and nearly always covers. From ten on, agreement meets the standard."
)
STRATA_UNUSED = (
    "The interval takes no credit for a draw's strata being the earlier verdicts, which explain "
    "much of the change."
)

SHORTFALLS = {
    "labels_to_a_decision": {
        ("Labels ÷ ppi_py's, good judge, truth above the bar", "average"): (
            0.76,
            UNSEEN_AT_THE_BAR,
        ),
        ("Labels ÷ ppi_py's, good judge, truth below the bar", "average"): (
            0.62,
            UNSEEN_AT_THE_BAR,
        ),
    },
    "the_change_on_other_labels": {("Revision, strata", "high average"): (0.984, STRATA_UNUSED)},
    "the_change_from_a_revision": {
        ("Revision: agreement", "high average"): (0.979, FEW_CHANGES),
        ("Revision: bad caught", "high average"): (0.984, FEW_CHANGES),
        ("Revision: bad caught", "width"): (1.28, FEW_CHANGES),
        ("Revision: good passed", "high average"): (0.982, FEW_CHANGES),
    },
    "counts_with_very_rare_failures": {
        ("Pass rate of 99% to 99.9%", "high average"): (0.975, NO_FAILURE_SEEN),
        ("Pass rate of 99% to 99.9%: width ÷ humans alone", "average"): (1.012, NO_FAILURE_SEEN),
    },
    "counts_by_verdict": {("Pass rate, `by-verdict`", "width"): (1.26, UNSEEN_ERRORS)},
    "counts_by_label": {("Pass rate, `by-label`", "refusals"): (0.573, OUT_OF_RANGE)},
    "rate_of_a_slice": {("Pass rate, a seventh of the items", "width"): (1.39, UNSEEN_ERRORS)},
    "rate_with_known_shares": {("Pass rate, known shares", "width"): (1.77, HEAVY_STRATUM)},
    "clustered_share": {("The judge's rate, clusters", "width"): (1.53, UNSEEN_CLUSTER)},
    "what_shares_unequal_clusters": {
        ("Very unequal clusters: a system", "high average"): (0.99, SPANNED_STRATA),
        ("Very unequal clusters: a slice", "high average"): (0.99, SPANNED_STRATA),
        ("Very unequal clusters: gap", "high average"): (1.0, SPANNED_STRATA),
        ("Very unequal clusters: gap", "width"): (2.92, SPANNED_TWICE),
    },
    "a_gap_in_the_large_clusters": {
        ("A gap in the large clusters alone", "high average"): (0.987, SPANNED_STRATA),
    },
    "a_dominant_stratum": {
        ("A dominant stratum: pass rate", "high average"): (0.981, SPANNED_STRATA),
    },
    "pass_fail_agreement": {
        ("Pass/fail, clusters: `raw`", "width"): (1.31, UNSEEN_CLUSTER),
        ("Pass/fail, clusters: `sensitivity`", "width"): (1.42, UNSEEN_CLUSTER),
        ("Pass/fail, clusters: `precision`", "width"): (1.37, UNSEEN_CLUSTER),
    },
    "scale_agreement": {
        ("On a scale, items: `weighted_kappa`", "width"): (1.93, GROSS_ERROR),
        ("On a scale, items: `alpha`", "width"): (1.52, GROSS_ERROR),
        ("On a scale, items: `rank_correlation`", "width"): (1.54, GROSS_ERROR),
        ("On a scale, clusters: `weighted_kappa`", "width"): (2.63, GROSS_ERROR),
        ("On a scale, clusters: `alpha`", "width"): (1.61, GROSS_ERROR),
        ("On a scale, clusters: `rank_correlation`", "width"): (1.61, GROSS_ERROR),
        ("On a scale, reweighted: `weighted_kappa`", "width"): (1.76, GROSS_ERROR),
        ("On a scale, reweighted: `rank_correlation`", "width"): (1.50, GROSS_ERROR),
    },
    "win_rates": {("Win rate: `b_wins`", "width"): (1.33, UNSEEN_ERRORS)},
    "gaps_between_near_copies": {
        ("Gaps between near copies", "high average"): (0.989, NEAR_COPIES),
    },
    "shared_labels": {("Shared labels: gaps", "high average"): (0.978, UNSEEN_ERRORS)},
    "gaps_where_responses_differ": {
        ("Gaps where responses differ", "high average"): (0.984, NEAR_COPIES),
    },
    "drawn_for_a_gap": {
        ("Drawn for a gap", "high average"): (0.978, UNSEEN_ERRORS),
        ("Drawn for a gap: pass rate", "width"): (1.71, ONLY_THE_FLOOR),
    },
    "predicted_clusters": {("Predicted, clusters", "width"): (1.48, UNSEEN_CLUSTER)},
    "predicted_parts": {("Predicted: a gap", "high average"): (0.988, UNSEEN_SURPRISES)},
    "holdout_errors": {
        ("At the chosen threshold: `false_acceptance`", "refusals"): (0.129, TOO_FEW_TO_TUNE),
        ("At the chosen threshold: `false_rejection`", "refusals"): (0.129, TOO_FEW_TO_TUNE),
    },
    "mean_scores_broken_down": {
        ("`mean_score`: `systems`", "high average"): (0.988, UNSEEN_SURPRISES),
    },
    "some_criteria_unlabelled": {
        ("`all_pass`, with some labels missing", "high average"): (0.99, SPANNED_UNSURE),
    },
    "the_loop": {("Pass rate, items", "width"): (1.46, SPREAD_THIN)},
    "plans_from_a_pilot": {
        ("A pilot, `cautious_labels`: under 0.7 of the margin", "worst setting"): (1, OVERCAUTIOUS),
    },
    "honest_files": {
        ("False alarm: no answer codes", "worst setting"): (0.44, REAL_ZEROS),
        ("False alarm: no answer codes", "average"): (0.123, REAL_ZEROS),
        ("False alarm: different scales", "worst setting"): (0.7, HARSH_JUDGE),
        ("False alarm: different scales", "average"): (0.12, HARSH_JUDGE),
    },
    "real_agreement": {("Pass/fail: `false_acceptance`", "width"): (1.42, UNSEEN_CLUSTER)},
}
