"""The keywords that say what the columns and their values mean."""

from judge_calibrator.data.roles import BARS
from judge_calibrator.study.keyword import Keyword

COLUMNS = {
    "judge": Keyword(
        "Judge's verdict", "a judge's verdicts; the first is reported on", repeats=True, common=True
    ),
    "human": Keyword(
        "Human label", "the final human label, blank where there is none", common=True
    ),
    "rater": Keyword("One rater's label", "one person's labels", repeats=True, common=True),
    "id": Keyword("Item id", "what identifies an item; it joins files", repeats=True, common=True),
    "system": Keyword("System", "the system that produced the item", common=True),
    "slice": Keyword("Slice by", "a group to break results down by", repeats=True, common=True),
    "text": Keyword("Item text", "the item's text, to read beside disagreements", common=True),
    "reviewed": Keyword("Review of verdict", "in place of a label: whether the verdict was right"),
    "error": Keyword("Judge's error", "marks a failed call of the judge; its verdict is unscored"),
    "criterion": Keyword("Criterion", "what was judged; each is reported alone"),
    "cluster": Keyword("Cluster", "what dependent items share, such as a prompt"),
    "stratum": Keyword("Stratum", "the group within which labels were drawn"),
    "split": Keyword("Split", "development, holdout or challenge; only holdout labels are trusted"),
    "length": Keyword("Length", "the response's length; for pairs, A's and then B's", repeats=True),
    "swapped": Keyword("Swapped verdict", "the first judge's verdict with B shown first"),
    "probe": Keyword("Probe", "the one thing changed in a copy of the item with the same id"),
    "rater_name": Keyword("Rater's name", "in long form, whose label the row holds"),
    "judge_name": Keyword("Judge's name", "in long form, whose verdict the row holds"),
}

VALUES = {
    "pass_label": Keyword("Passing labels", "a label that passes; the others fail", "LABEL", True),
    "value_map": Keyword("Same as", "read one value as another, as in Tie=0", "FROM=TO", True),
    "scale": Keyword(
        "Scale", "the valid scores from worst to best: 1-5", "WORST-BEST", example="such as 1-5"
    ),
    "pass_from": Keyword(
        "Passes from", "a score at or above this passes", "SCORE", example="a score"
    ),
    "judge_pass_from": Keyword(
        "Judge passes from", "the judge's bar, if it differs", "SCORE", example="the same"
    ),
    "pass_to": Keyword(
        "Passes up to", "a score at or below this passes", "SCORE", example="if lower is better"
    ),
    "judge_pass_to": Keyword(
        "Judge passes up to", "the same for the judge, if it differs", "SCORE", example="the same"
    ),
    "shares": Keyword(
        "Production shares",
        "of each stratum: en=70%, de=30%",
        "NAME=SHARE,...",
        example="en=70%, de=30%",
    ),
    "overlap": Keyword(
        "Run includes labelled",
        "for files that share no id: whether the run file holds the labelled items too",
        "yes|no",
        example="yes or no",
    ),
    "verdicts_name": Keyword(
        "Swapped verdicts name",
        "whether A is the same response in both orders (the default), or whichever came first",
        "response|seat",
        example="response or seat",
    ),
    "main_judge": Keyword(
        "Judge to report on",
        "in long form, the name of the judge to report on; by default, the first from A to Z",
        "NAME",
        example="in long form",
    ),
    "confirm": Keyword(
        "Confirmed", "a question's code, to say that the data is as it looks", "CODE", True
    ),
    "sheet": Keyword("Sheet", "which sheet of a workbook to read", "NAME"),
}

# Those that describe a run to draw from.
RUN_COLUMNS = ("judge", "error", "text", "id", "system", "slice", "cluster", "criterion")
RUN_VALUES = ("pass_label", "value_map", "scale", *BARS, "confirm")
