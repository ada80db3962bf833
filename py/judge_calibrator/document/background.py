"""Reading matter that is the same for everyone. Nothing here is computed from users' data."""

from judge_calibrator.document.blocks import Bullets, Link, Section, Sentence, Text


def _preprint(date: str, title: str, number: str, use: str) -> Text:
    return (
        f"{date}. ",
        Link(title, f"https://arxiv.org/abs/{number}"),
        f" (arXiv {number}). {use}",
    )


SECTIONS = (
    Section(
        "Why a judge's errors depend on the system it judges",
        [
            Sentence(
                "A judge has no fixed error rate. It reacts to length, tone and phrasing, and "
                "each system fails in its own style: one blunders in plain sight, another is "
                "fluently wrong. The same judge catches the first and waves the second through."
            ),
            Sentence(
                "So error rates measured on one system, or last month, do not carry over, and a "
                "judge can rank two systems the wrong way round. Label a random sample of each "
                "system whose rate you want to quote, and again when it changes."
            ),
        ],
        folded=True,
    ),
    Section(
        "What this tool is not",
        [
            Bullets(
                [
                    "It is not a judge. It calls no model, and does not grade your responses.",
                    "It is no check on your people. “True” means the rate at which your labellers "
                    "would pass this output; if their rubric is wrong, so is the answer.",
                    "It is not a forecast. The interval covers the luck of the draw, not a change "
                    "of users, prompts or model.",
                    "It cannot rescue a hand-picked set, and can catch only some draws that were "
                    "not as random as claimed.",
                    "Four counts treat items as independent. If several share a prompt or a "
                    "document, use a report on your files, which allows for that.",
                ]
            )
        ],
        folded=True,
    ),
    Section(
        "Sources (published work, not computed from your data)",
        [
            Bullets(
                [
                    (
                        "1978. ",
                        Link(
                            "Rogan and Gladen, Estimating prevalence from the results of a "
                            "screening test",
                            "https://pubmed.ncbi.nlm.nih.gov/623091/",
                        ),
                        " (American Journal of Epidemiology).",
                    ),
                    "2001. Brown, Cai and DasGupta, Interval estimation for a binomial proportion "
                    "(Statistical Science). Why score intervals hold, and how to mend them at the "
                    "smallest counts.",
                    _preprint(
                        "January 2023",
                        "Prediction-Powered Inference",
                        "2301.09633",
                        "The plain PPI row.",
                    ),
                    _preprint(
                        "June 2023",
                        "Judging LLM-as-a-Judge with MT-Bench and Chatbot Arena",
                        "2306.05685",
                        "Judges are swayed by position and length.",
                    ),
                    _preprint(
                        "November 2023",
                        "PPI++",
                        "2311.01453",
                        "Tuning how far to trust the judge, which leads to the estimate here.",
                    ),
                    _preprint(
                        "April 2024",
                        "LLM Evaluators Recognize and Favor Their Own Generations",
                        "2404.13076",
                        "Self-preference.",
                    ),
                    _preprint(
                        "June 2024",
                        "Stratified Prediction-Powered Inference",
                        "2406.04291",
                        "The same correction within groups.",
                    ),
                    _preprint(
                        "April 2026",
                        "Self-Preference Bias in Rubric-Based Evaluation",
                        "2604.06996v2",
                        "Judges could be over 50% more likely to wave through a failed rubric "
                        "item in their own output, and scores shifted by up to 10 points.",
                    ),
                ]
            )
        ],
        "sources",
        folded=True,
    ),
)
