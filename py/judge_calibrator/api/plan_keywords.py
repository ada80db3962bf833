"""The planner's keywords, as the command's help and the page's form present them."""

from judge_calibrator.api import typed
from judge_calibrator.study.keyword import Keyword

GUESSED = {
    "pass_rate": Keyword("True pass rate (%)", "the true pass rate: 0.8, or 80%", "RATE"),
    "sensitivity": Keyword("Good passed (%)", "good responses that the judge passes", "RATE"),
    "specificity": Keyword("Bad caught (%)", "bad responses that the judge catches", "RATE"),
}
WANTED = {
    "margin": Keyword(
        "Margin (± points)", "half the interval's width (default: 3%)", "RATE", example="3"
    ),
    "budget": Keyword(
        "Budget (labels in all)", "a total of labels, to learn the margin that it buys", "N"
    ),
}
FURTHER = {
    "min_change": Keyword(
        "Gap between systems (points)", "a gap between two systems to resolve", "RATE"
    ),
    "recall_margin": Keyword(
        "Each recall (± points)", "the margin on each recall (default: 5%)", "RATE", example="5"
    ),
    "unsure": Keyword(
        "Labels left unsettled (%)", "labels that stay unsure or disputed", "RATE", example="0"
    ),
}
PRICED = {
    "minutes": Keyword("Minutes per label", "for one rater to label one item", "N"),
    "hourly_rate": Keyword("Cost of an hour", "the cost of an hour's labelling", "PRICE"),
    "raters": Keyword("Raters per item", "how many label each item (default: 1)", "N", example="1"),
    "disputed": Keyword(
        "Items adjudicated (%)", "items that go to adjudication", "RATE", example="0"
    ),
    "adjudication_minutes": Keyword(
        "Minutes to adjudicate",
        "to settle one item (default: --minutes)",
        "N",
        example="as a label",
    ),
    "tokens": Keyword(
        "Judge tokens, in/out", "per verdict: 1500/300", "IN/OUT", example="like 1500/300"
    ),
    "prices": Keyword(
        "Price per million, in/out", "of a million tokens: 1/5", "IN/OUT", example="like 1/5"
    ),
}

SHARES = (*GUESSED, "unsure", "disputed")
MARGINS = ("margin", "recall_margin", "min_change")
PARSERS: dict[str, typed.Parser] = {
    **dict.fromkeys(("sampling", *PRICED), typed.words),
    **dict.fromkeys(("tp", "fp", "fn", "tn", "run_size", "budget", "raters"), typed.count),
    **dict.fromkeys(SHARES + MARGINS, typed.rate),
    "confidence": typed.confidence,
}
