"""Every option, once.

A field here is the keyword's type, its parser, its help and its label. The functions' signatures,
the command, the page's controls, saved settings and the reference all follow from it. A new role
is one more field in a class of the group "columns".
"""

import datetime
from collections.abc import Collection, Mapping, Sequence
from os import PathLike
from typing import Annotated, Any, Literal, SupportsIndex, TypedDict, get_args

from judge_calibrator.options import compound, numbers, tuning, units
from judge_calibrator.options.option import Option, declares

Sampling = Literal[
    "random", "by-verdict", "stratified", "by-label", "other-run", "hand-picked", "unknown"
]
Allocation = Literal["uniform", "verdict", "score", "slice", "gap", "auto"]
Target = Literal["system", "this-run"]
Path = str | PathLike[str]
Label = str | float | bool
Number = float | str | None
Pair = tuple[float, float] | str

ALLOCATIONS = {
    "uniform": "Uniformly: simplest, and good for every figure",
    "auto": "By doubt: later batches go where the labels are hardest to predict",
    "verdict": "By verdict: enough of the judge's passes and fails",
    "score": "By score: enough from each band of scores",
    "slice": "By slice: enough from each slice",
    "gap": "For a gap: the prompts that can tell the systems apart",
}
TARGETS = {"system": "The system's output in general", "this-run": "These items only"}
CONFIDENCE_RANGE = (0.5, 0.999)
LEAST_MARGIN = 0.001
_LEAST_CAP = 1e-6

Column = Annotated[str | None, units.Name("COL", "column")]
Columns = Annotated[str | Collection[str] | None, units.Name("COL", "column", repeats=True)]
Labels = Annotated[Label | Collection[Label] | None, units.Name("LABEL", repeats=True)]
Name = Annotated[str | None, units.Name()]
Version = Annotated[str | int | None, units.Name(longest=200)]
Score = Annotated[Number, units.Name("SCORE")]
Count = Annotated[SupportsIndex | str | None, numbers.Count()]
Passes = Annotated[int | str | None, numbers.Passes()]
Rate = Annotated[Number, numbers.Rate()]
Cap = Annotated[Number, numbers.Rate(below=True)]
Kappa = Annotated[Number, numbers.Rate(suffix="")]
Margin = Annotated[Number, numbers.Rate(LEAST_MARGIN, 0.5, "points")]
Minutes = Annotated[Number, numbers.Amount()]
Cost = Annotated[Number, numbers.Amount("COST", above_zero=True)]
ByJudge = Pair | Sequence[str] | Mapping[str, Pair] | None
Switch = Annotated[bool | None, units.Flag()]
Output = Annotated[Path | None, units.Source()]


@declares("general", "General")
class General(TypedDict, total=False):
    settings: Annotated[
        Path | Mapping[str, Any] | None,
        units.Source(),
        Option("Settings", "a TOML file of any keywords; those given beside it win", saved=False),
    ]
    confirm: Annotated[
        str | Collection[str] | None,
        units.Name("CODE", repeats=True),
        Option("Confirmed", "a question's code, to say that the data is as it looks", saved=False),
    ]


@declares("general")
class Inference(TypedDict, total=False):
    sampling: Annotated[
        Sampling | None,
        units.Choice({name: name for name in get_args(Sampling)}, "HOW"),
        Option(
            "How the labelled items were chosen",
            "how the labelled items were chosen; without it, corrected rates are refused",
            common=True,
        ),
    ]
    confidence: Annotated[
        Number,
        numbers.Level(*CONFIDENCE_RANGE),
        Option("Confidence", "the level of every interval", 0.95),
    ]


@declares("general")
class Population(TypedDict, total=False):
    target: Annotated[
        Target | None,
        units.Choice(TARGETS),
        Option(
            "The rate is of",
            "the system's output in general (the default), or these items only, as in a fixed test "
            "set",
        ),
    ]


@declares("general")
class Looks(TypedDict, total=False):
    look: Annotated[
        Count,
        numbers.Count(least=1),
        Option(
            "Look",
            "for the gate and gaps: which check this is on a growing set of labels; a draw's "
            "record supplies it",
            example="1",
            saved=False,
        ),
    ]


def _counted(label: str, meaning: str) -> Option:
    return Option(label, meaning, common=True, saved=False)


@declares("counts", "The labelled items, and the rest of the run")
class Counts(TypedDict, total=False):
    tp: Annotated[Count, _counted("Good, passed", "judge passed, human passed")]
    fp: Annotated[Count, _counted("Bad, let through", "judge passed, human failed")]
    fn: Annotated[Count, _counted("Good, rejected", "judge failed, human passed")]
    tn: Annotated[Count, _counted("Bad, caught", "judge failed, human failed")]
    run_size: Annotated[
        Count, _counted("Unlabelled items", "the items with no human label, which the judge scored")
    ]
    run_passes: Annotated[
        Passes,
        _counted("Passed (count or %)", "how many of the run the judge passed: 4700, or 94%"),
    ]


@declares("second", "A second system, labelled in the same way")
class SecondSystem(TypedDict, total=False):
    tp_b: Annotated[Count, _counted("Good, passed", "its own tp")]
    fp_b: Annotated[Count, _counted("Bad, let through", "its own fp")]
    fn_b: Annotated[Count, _counted("Good, rejected", "its own fn")]
    tn_b: Annotated[Count, _counted("Bad, caught", "its own tn")]
    run_size_b: Annotated[Count, _counted("Rest of its run: items", "its own run_size")]
    run_passes_b: Annotated[Passes, _counted("Passed (count or %)", "its own run_passes")]
    judge_rate_b: Annotated[
        Rate, _counted("Its judged rate", "in place of its counts, the judge's pass rate on it")
    ]
    name_a: Annotated[Name, Option("First system", "what to call the first system", "System A")]
    name_b: Annotated[Name, Option("Second system", "what to call the second one", "System B")]


@declares("guesses", "Guesses, in place of the counts")
class Guesses(TypedDict, total=False):
    pass_rate: Annotated[Rate, Option("True pass rate", "the true pass rate: 0.8, or 80%")]
    sensitivity: Annotated[Rate, Option("Good passed", "good responses that the judge passes")]
    specificity: Annotated[Rate, Option("Bad caught", "bad responses that the judge catches")]


@declares("goals", "What you want")
class Goals(TypedDict, total=False):
    margin: Annotated[
        Margin, Option("Margin (±)", "half the width of the interval", 0.03, common=True)
    ]
    budget: Annotated[
        Count,
        numbers.Count(least=1),
        Option(
            "Budget (labels in all)",
            "a total of labels, to learn the margin that it buys and its chance to decide",
            common=True,
        ),
    ]
    recall_margin: Annotated[
        Margin, Option("Each recall (±)", "the margin on each of the judge's recalls", 0.05)
    ]
    unsure: Annotated[
        Number,
        numbers.Rate(high=0.9),
        Option("Labels left unsettled", "the share of labels that stay unsure or disputed", 0.0),
    ]


@declares("goals")
class Change(TypedDict, total=False):
    min_change: Annotated[
        Number,
        numbers.Rate(suffix="points"),
        Option("Smallest gap that matters", "the smallest gap between two systems that matters"),
    ]


@declares("labour", "Hours and money")
class Labour(TypedDict, total=False):
    minutes: Annotated[Minutes, Option("Minutes per label", "for one rater to label one item")]
    hourly_rate: Annotated[
        Number,
        numbers.Amount("PRICE"),
        Option("Cost of an hour", "the cost of an hour's labelling"),
    ]
    raters: Annotated[
        Count, numbers.Count(least=1), Option("Raters per item", "how many label each item", 1)
    ]
    disputed: Annotated[
        Rate, Option("Items adjudicated", "the share of items that go to adjudication", 0.0)
    ]
    adjudication_minutes: Annotated[
        Minutes,
        Option(
            "Minutes to adjudicate",
            "to settle one item; by default, as long as a label",
            example="as a label",
        ),
    ]


@declares("general")
class Policy(TypedDict, total=False):
    policy: Annotated[
        Path | Mapping[str, Any] | None,
        units.Source(),
        Option("Policy", "the rules, in a TOML file or in Python a dict"),
    ]


@declares("rules", "Rules of the gate, which add to its policy's")
class RateRule(TypedDict, total=False):
    min_pass_rate: Annotated[
        Rate, Option("True pass rate, at least", "the least corrected pass rate", common=True)
    ]


@declares("rules")
class FurtherRules(TypedDict, total=False):
    min_all_pass: Annotated[
        Rate, Option("Passing every criterion, at least", "the least share that passes them all")
    ]
    min_mean_score: Annotated[
        Number, numbers.Score(), Option("Mean score, at least", "the least corrected mean score")
    ]
    min_kappa: Annotated[
        Kappa, Option("Kappa, at least", "the least agreement beyond chance", common=True)
    ]
    min_class_agreement: Annotated[
        Rate, Option("Agreement on a class, at least", "the least agreement on each trusted class")
    ]
    trusted_class: Annotated[
        Labels, Option("Trusted classes", "a class for min_class_agreement; by default, all")
    ]
    min_decided: Annotated[
        Rate, Option("Share decided, at least", "the least share of items with a verdict")
    ]
    max_flip_rate: Annotated[
        Cap, Option("Flip rate, at most", "the largest share of verdicts that change when swapped")
    ]
    critical_slice: Annotated[
        str | Collection[str] | None,
        units.Name("COL=VALUE", repeats=True),
        Option(
            "Critical slices",
            "a slice that must meet the rate, kappa and false acceptance rules too",
        ),
    ]


@declares("rules")
class RegressionRule(TypedDict, total=False):
    max_regression: Annotated[
        Number,
        numbers.Rate(suffix="points", below=True),
        Option("Drop in pass rate, at most", "the largest drop from the baseline"),
    ]
    baseline: Annotated[
        Path | None,
        units.Name("SYSTEM|PATH"),
        Option("Baseline", "a system in the data, or the record to go by"),
    ]


@declares("rules")
class RecordRules(TypedDict, total=False):
    candidate: Annotated[
        Path | None,
        units.Name("PATH"),
        Option("Candidate", "which to judge, of several records given without a run", saved=False),
    ]
    max_age_days: Annotated[
        Count, Option("Age in days, at most", "the greatest age of the labels, in days")
    ]


@declares("draw", "The draw")
class Draw(TypedDict, total=False):
    size: Annotated[
        Count,
        Option(
            "Items to label",
            "how many items; with clusters, about as many. By default 200, or with a question to "
            "decide 25 for each system, and at least 10 clusters",
            example="automatic",
            common=True,
        ),
    ]
    seed: Annotated[
        Count, Option("Seed (any number)", "the same seed draws the same items", 1, common=True)
    ]
    allocate: Annotated[
        Allocation | None,
        units.Choice(ALLOCATIONS),
        Option(
            "How to draw",
            "how to share out the labels; by default uniformly, or as in the batch before",
            common=True,
        ),
    ]
    floor: Annotated[
        Count,
        Option("Fewest per stratum", "the fewest labels per stratum, as far as size allows", 10),
    ]
    pair: Annotated[
        Columns, Option("Responses A and B", "for a pairwise judge, A's column and then B's")
    ]
    only_criterion: Annotated[
        str | None,
        units.Name(control="criterion"),
        Option("Criterion to label", "of several criteria, the one to take", example="all of them"),
    ]
    rubric: Annotated[
        str | Mapping[str, str] | None,
        compound.Rubric(),
        Option(
            "Rubric: what makes an item pass",
            "what makes an item pass; a line that opens with NAME: starts a criterion's own part",
        ),
    ]


@declares("columns", "Columns")
class JudgeColumns(TypedDict, total=False):
    judge: Annotated[
        Columns,
        Option("Judge's verdict", "a judge's verdicts; the first is reported on", common=True),
    ]


@declares("columns")
class LabelColumns(TypedDict, total=False):
    human: Annotated[
        Column,
        Option("Human label", "the final human label, blank where there is none", common=True),
    ]
    rater: Annotated[Columns, Option("One rater's label", "one person's labels", common=True)]
    reviewed: Annotated[
        Column, Option("Review of verdict", "in place of a label: whether the verdict was right")
    ]


@declares("columns")
class ItemColumns(TypedDict, total=False):
    """A draw takes these too."""

    id: Annotated[
        Columns, Option("Item id", "what identifies an item; it joins files", common=True)
    ]
    system: Annotated[Column, Option("System", "the system that produced the item", common=True)]
    slice: Annotated[Columns, Option("Slice by", "a group to break results down by", common=True)]
    text: Annotated[
        Column, Option("Item text", "the item's text, to read beside disagreements", common=True)
    ]
    response: Annotated[
        Column,
        Option("Response", "the system's output itself; equal responses to one id share a label"),
    ]
    reason: Annotated[
        Column, Option("Judge's reason", "the judge's reasoning, to read beside disagreements")
    ]
    error: Annotated[
        Column, Option("Judge's error", "marks a failed call of the judge; its verdict is unscored")
    ]
    criterion: Annotated[Column, Option("Criterion", "what was judged; each is reported alone")]
    cluster: Annotated[Column, Option("Cluster", "what dependent items share, such as a prompt")]
    feature: Annotated[
        Columns,
        Option("May predict the label", "any further column that is known for every item"),
    ]


@declares("columns")
class Shown(TypedDict, total=False):
    show: Annotated[
        Columns, Option("Also show", "another column to read beside the text; by default the input")
    ]


@declares("columns")
class ReportColumns(TypedDict, total=False):
    note: Annotated[
        Columns, Option("Human's note", "why a person gave the label; its #tags are counted")
    ]
    count: Annotated[Column, Option("Count of items", "how many items the row stands for")]
    stratum: Annotated[Column, Option("Stratum", "the group within which labels were drawn")]
    split: Annotated[
        Column,
        Option("Split", "development (to read and tune on), holdout (for figures) or challenge"),
    ]
    length: Annotated[
        Columns, Option("Length", "the response's length; for pairs, A's and then B's")
    ]
    swapped: Annotated[
        Column, Option("Swapped verdict", "the first judge's verdict with B shown first")
    ]
    before: Annotated[
        Columns,
        Option(
            "Earlier verdict",
            "the verdicts of the judge's previous version: a column, or the earlier file",
        ),
    ]
    probe: Annotated[
        Column, Option("Probe", "the one thing changed in a copy of the item with the same id")
    ]
    rater_name: Annotated[Column, Option("Rater's name", "in long form, whose label the row holds")]
    judge_name: Annotated[
        Column, Option("Judge's name", "in long form, whose verdict the row holds")
    ]


@declares("general")
class Elsewhere(TypedDict, total=False):
    earlier: Annotated[
        object,
        units.Data(),
        Option(
            "Earlier labels",
            "labelled data from elsewhere, under the same columns; it only trains the predictor",
            saved=False,
        ),
    ]


@declares("values", "Values and weights")
class Passing(TypedDict, total=False):
    """What passes. A draw takes these too."""

    pass_label: Annotated[
        Labels,
        Option("Passing labels", "a label that passes, or CRITERION:LABEL; the others fail"),
    ]
    value_map: Annotated[
        str | Sequence[str] | Mapping[Any, Label | None] | None,
        compound.ValueMap(),
        Option("Same as", "read one value as another, as in Tie=0"),
    ]
    scale: Annotated[
        str | Sequence[float] | Sequence[str] | None,
        compound.Scale(),
        Option("Scale", "the valid scores from worst to best: 1-5", example="such as 1-5"),
    ]
    pass_from: Annotated[
        Score, Option("Passes from", "a score at or above this passes", example="a score")
    ]
    judge_pass_from: Annotated[
        Score,
        Option(
            "Judge passes from",
            "the judge's lowest passing score, if it differs",
            example="the same",
        ),
    ]
    pass_to: Annotated[
        Score,
        Option("Passes up to", "a score at or below this passes", example="if lower is better"),
    ]
    judge_pass_to: Annotated[
        Score,
        Option(
            "Judge passes up to",
            "the judge's highest passing score, if it differs",
            example="the same",
        ),
    ]


@declares("values")
class Reading(TypedDict, total=False):
    overlap: Annotated[
        bool | Literal["yes", "no"] | None,
        units.YesNo(),
        Option(
            "Run includes labelled",
            "for files that share no id: whether the run file holds the labelled items too",
        ),
    ]
    verdicts_name: Annotated[
        Literal["response", "seat"] | None,
        units.Choice({"response": "The same response in both orders", "seat": "The position"}),
        Option(
            "Swapped verdicts name",
            "whether A is the same response in both orders (the default), or whichever came first",
        ),
    ]
    main_judge: Annotated[
        str | None,
        units.Name(control="judge"),
        Option(
            "Judge to report on",
            "in long form, the name of the judge to report on; by default, the first from A to Z",
            example="in long form",
        ),
    ]


@declares("values")
class Weights(TypedDict, total=False):
    shares: Annotated[
        str | Mapping[Any, float] | None,
        compound.Shares(),
        Option(
            "Production shares",
            "each stratum's share of production: en=70%, de=30%",
            example="en=70%, de=30%",
        ),
    ]


@declares("values")
class Picked(TypedDict, total=False):
    picked: Annotated[
        str | None,
        units.Name("COL=VALUE"),
        Option(
            "Picked, not drawn",
            "items that were all labelled for a reason, such as complaints; sampling is then of "
            "the rest",
            example="source=complaint",
        ),
    ]


@declares("layout", "Layout")
class Parts(TypedDict, total=False):
    """What to read from each file."""

    sheet: Annotated[
        str | Collection[str] | None,
        units.Name("NAME", "sheet", repeats=True),
        Option("Sheets", "which sheet of a workbook to read; several add a column `sheet`"),
    ]
    records: Annotated[
        str | Collection[str] | None,
        units.Name("PATH", "list", repeats=True),
        Option("A row for each of", "which list in nested data holds the rows"),
    ]
    header: Annotated[
        bool | Literal["yes", "no"] | None,
        units.YesNo(),
        Option("First row names columns", "whether a table's first row names its columns"),
    ]


@declares("layout")
class Arrangement(TypedDict, total=False):
    """How the rows that were read are to be arranged."""

    where: Annotated[
        str | Sequence[str] | Mapping[str, Label | Collection[Label]] | None,
        compound.Conditions(),
        Option("Keep rows where", "keep only these rows, and count the others as left out"),
    ]
    join: Annotated[
        Literal["position"] | None,
        units.Choice({"position": "By position: row 1 with row 1"}),
        Option("Match the files' rows", "for files that align row by row, and share no id"),
    ]
    criteria: Annotated[
        str | Sequence[str] | Mapping[str, str | Sequence[str]] | None,
        compound.CriteriaColumns(),
        Option(
            "Criteria in columns",
            "a criterion, its column of verdicts and its column of labels, or one for each rater",
        ),
    ]


@declares("layout")
class FilledSheets(TypedDict, total=False):
    labelled_by: Annotated[
        str | Sequence[str] | Mapping[Path, str] | None,
        compound.RaterOfSheet(),
        Option(
            "Whose sheet it is",
            "who filled in a drawn sheet; of one rater's sheets, the later corrects the earlier",
            saved=False,
        ),
    ]
    yes_is: Annotated[
        str | Sequence[str] | Mapping[str, str] | None,
        compound.MeaningOfYes(),
        Option(
            "A yes on a sheet is a",
            "whether a rater's yes, true or 1 is a pass or a fail, on one criterion or on all",
            saved=False,
        ),
    ]


@declares("judges", "What a judge costs, and must reach")
class Prices(TypedDict, total=False):
    tokens: Annotated[
        ByJudge,
        compound.ByJudge(numbers.Amount(counts=True), "1500/300"),
        Option(
            "Tokens per verdict, in/out",
            "input and output tokens per verdict: 1500/300 for all, or NAME=1500/300",
            example="1500/300; NAME=1500/20",
        ),
    ]
    prices: Annotated[
        ByJudge,
        compound.ByJudge(numbers.Amount(), "1/5"),
        Option(
            "Price per million, in/out",
            "the price of a million input and output tokens: 1/5 for all, or NAME=1/5",
            example="1/5; NAME=3/15",
        ),
    ]


@declares("judges")
class JudgeChoice(TypedDict, total=False):
    verdicts_per_month: Annotated[
        Number,
        numbers.Amount(counts=True),
        Option(
            "Verdicts per month", "how many items you judge in a month", example="such as 200,000"
        ),
    ]
    least_kappa: Annotated[
        Kappa,
        Option(
            "Least kappa",
            "the agreement beyond chance that a judge must reach",
            example="such as 0.8",
        ),
    ]
    least_recall: Annotated[
        Rate,
        Option(
            "Least recall",
            "the share of bad responses that a judge must catch, and of good ones it must pass",
            example="such as 90",
        ),
    ]


@declares("bias", "Bias")
class Bias(TypedDict, total=False):
    judge_family: Annotated[
        str | Collection[str] | None,
        units.Name("SYSTEM", "system", repeats=True),
        Option(
            "Judge's own family",
            "a system from the same model family as the judge",
            example="systems, with commas",
        ),
    ]


@declares("revision", "The revised judge")
class Revision(TypedDict, total=False):
    drawn_by: Annotated[
        Literal["before", "judge"] | None,
        units.Choice({"before": "The earlier verdicts", "judge": "The revised judge's"}),
        Option(
            "Labels drawn by verdict went by",
            "with before and by-verdict: whose verdicts the labels were drawn by",
            saved=False,
        ),
    ]


@declares("threshold", "The judge's threshold")
class FalseAcceptance(TypedDict, total=False):
    """A goal for a report's threshold, and a rule for the gate."""

    max_false_acceptance: Annotated[
        Cap,
        Option(
            "Bad let through, at most",
            "the largest share of bad responses that may pass",
            example="such as 10",
            common=True,
        ),
    ]


@declares("threshold")
class Threshold(TypedDict, total=False):
    max_false_rejection: Annotated[
        Number,
        numbers.Rate(_LEAST_CAP, below=True),
        Option(
            "Good rejected, at most",
            "the largest share of good responses that may fail; people review the scores between",
            example="adds a review band",
        ),
    ]
    false_pass_cost: Annotated[
        Cost,
        Option(
            "Cost of passing a bad one",
            "what it costs to let one bad response through, in any unit",
            example="such as 5",
        ),
    ]
    false_fail_cost: Annotated[
        Cost,
        Option(
            "Cost of failing a good one",
            "what it costs to reject one good response",
            example="such as 1",
        ),
    ]
    review_cost: Annotated[
        Cost,
        Option(
            "Cost of a review",
            "what it costs to have a person decide one item",
            example="adds a review band",
        ),
    ]
    scores_are: Annotated[
        Literal["probabilities", "percentages"] | None,
        units.Choice({"probabilities": "Probabilities, 0 to 1", "percentages": "Percentages"}),
        Option("The scores claim to be", "if each score claims to be the chance of a pass"),
    ]
    split_map: Annotated[
        str | Mapping[str, str] | None,
        compound.SplitMap(),
        Option(
            "Split names",
            "what a split's name means: development, holdout, challenge or run",
            example="validation=holdout",
        ),
    ]


@declares("tuning", "Tuning the judge")
class Tuning(TypedDict, total=False):
    make_split: Annotated[
        Switch, Option("Make a split", "tune on half of the clusters, and report on the others")
    ]
    open_holdout: Annotated[
        Switch,
        Option("Open the holdout", "list its errors too; report and record say so", saved=False),
    ]
    tuned_on: Annotated[
        str | Collection[str] | None,
        tuning.Fingerprints(),
        Option("Tuned on", "the items that the judge was tuned on, as a file of examples has them"),
    ]


def _version(what: str) -> Option:
    return Option(f"Version of the {what}", f"which {what}, for the record", saved=False)


@declares("readiness", "For the record")
class Versions(TypedDict, total=False):
    system_version: Annotated[Version, _version("system under test")]
    judge_version: Annotated[Version, _version("judge model")]
    prompt_version: Annotated[Version, _version("judge prompt")]
    rubric_version: Annotated[Version, _version("rubric")]
    parser_version: Annotated[Version, _version("parser")]
    threshold_version: Annotated[Version, _version("threshold")]
    dataset_version: Annotated[Version, _version("data set")]


@declares("readiness")
class Provenance(TypedDict, total=False):
    owner: Annotated[Version, Option("Owner", "who answers for this judge")]
    date: Annotated[
        datetime.date | str | None,
        units.PastDate(),
        Option("Date", "when the labels were made", example="year-month-day", saved=False),
    ]


@declares("output", "Output")
class ItemText(TypedDict, total=False):
    include_text: Annotated[
        Switch, Option("Include item text", "put item text in the output", saved=False)
    ]


@declares("output")
class Writing(TypedDict, total=False):
    """Only the command takes these. In Python, a result's methods do the same."""

    format: Annotated[
        str,
        units.Choice({name: name for name in ("text", "markdown", "html", "json")}),
        Option("Format", "how to write the result", "text"),
    ]
    output: Annotated[Output, Option("Output", "write to this file")]
    save_record: Annotated[Output, Option("Record", "save a record, for gate and history")]
    disagreements: Annotated[Output, Option("Disagreements", "write the judge's errors as CSV")]
    disputes: Annotated[Output, Option("Disputes", "write the raters' disputes as CSV")]
    examples: Annotated[
        Output,
        Option("Examples", "write development errors for the judge's prompt, as .md or .jsonl"),
    ]
    example: Annotated[
        Labels,
        units.Name("ID|row=N|#TAG", repeats=True),
        Option("Example", "which to write, in place of up to 20 for each criterion"),
    ]
    revision: Annotated[
        Output, Option("Revision", "write what the revision fixed, broke and left wrong as CSV")
    ]
    only_class: Annotated[Name, Option("Class", "in the CSV files, only this human label")]
    only_slice: Annotated[
        Name, units.Name("COL=VALUE"), Option("Slice", "in the CSV files, only this slice")
    ]
    only_tag: Annotated[Name, Option("Tag", "in the CSV files, only items with this tag in a note")]
    folder: Annotated[Output, Option("Folder", "where to write the sheet and its record", ".")]
    label_studio: Annotated[Switch, Option("Label Studio", "write tasks and a config for it too")]
    page: Annotated[
        Switch, Option("Page", "write an offline page to label in too; it holds the items' text")
    ]


class Stated(RateRule, RegressionRule):
    """The question that labels are drawn, or planned, to decide."""


class OwnRules(Stated, FurtherRules, RecordRules):
    """The rules that only a gate takes."""


class EstimateKeywords(General, Inference, Population, Looks, SecondSystem, Change):
    """What `estimate` takes besides the counts."""


class Run(JudgeColumns, ItemColumns, Passing):
    """How to read a judged run."""


class Rows(Run, Shown, LabelColumns, ReportColumns, Reading):
    """How to read a run and its labels."""


class Rules(OwnRules, FalseAcceptance):
    """The keys of a policy."""


class Sections(
    Picked,
    Prices,
    JudgeChoice,
    Bias,
    Revision,
    FalseAcceptance,
    Threshold,
    Tuning,
    Versions,
    Provenance,
):
    """What the sections of a report take."""


class SampleKeywords(
    General,
    Population,
    Stated,
    Run,
    Elsewhere,
    Tuning,
    Shown,
    Parts,
    Arrangement,
    FilledSheets,
    Draw,
):
    """What `sample` takes."""


class ReportKeywords(
    General,
    Inference,
    Population,
    Looks,
    Rows,
    Elsewhere,
    Weights,
    Parts,
    Arrangement,
    FilledSheets,
    Sections,
    ItemText,
):
    """What `report` takes."""


class PlanOptions(
    General, Inference, Population, Looks, Guesses, Goals, Change, Labour, Prices, Stated
):
    """What a plan takes, whatever it starts from."""


class PlanKeywords(PlanOptions, ReportKeywords, total=False):
    """What `plan` takes besides the counts."""

    only_criterion: str | None


class GateKeywords(ReportKeywords, OwnRules):
    """What `gate` and `history` take besides the policy."""
