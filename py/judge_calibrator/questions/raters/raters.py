"""The humans themselves: how far they agree, and what is left to adjudicate."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from judge_calibrator.data.model import UNSURE
from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import COEFFICIENT, counted, out_of, percent
from judge_calibrator.figures import PROSE_ONLY, Estimate, Figure, Refusal
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.agreement.pass_fail import ONE_CLASS, lopsided_note
from judge_calibrator.questions.listing import Listing, positions_of, said_by
from judge_calibrator.stats import raters as stats
from judge_calibrator.stats import rates
from judge_calibrator.stats.clusters import Indexes
from judge_calibrator.stats.design import Flags
from judge_calibrator.study.study import Study, figure

TITLE = "The humans"
TOPIC = "Humans"
HINT = "Two or more raters: how far the humans agree, and what to adjudicate."
_MOST_PAIRED = 6
_MOST_VOTE_COLUMNS = 8
_NO_OVERLAP = Refusal("no_overlap", "No item was labelled by two people.")


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    items: int
    raw: Figure
    kappa: Figure


@dataclass(frozen=True)
class Raters:
    items: int
    """Those with two or more ratings."""
    unanimous: Figure
    pairs: Sequence[Pair]
    fleiss_kappa: Figure
    alpha: Figure
    judge_kappa: Figure
    disputed: int
    unsettled: int
    """Items that have no final label, disputed or unsure."""
    first_disputes: Sequence[Mapping[str, str]]
    fleiss_basis: str = field(metadata=PROSE_ONLY, repr=False)
    listing: Listing = field(metadata=PROSE_ONLY, repr=False)

    def describe(self, study: Study) -> list[Block]:
        def row(label: str, found: Figure, detail: str, key: str = "") -> Row:
            return Row(label, found, detail, key, COEFFICIENT)

        kind = "ordinal " if study.items.classes.points else ""
        rows = [
            row(
                "All raters",
                self.alpha,
                f"{counted(self.items, 'item')} · Krippendorff's {kind}alpha",
                "rater_alpha",
            ),
            row(
                "All raters, exact matches",
                self.fleiss_kappa,
                f"{self.fleiss_basis}Fleiss' kappa",
                "fleiss_kappa",
            ),
            *(row(f"{pair.a} and {pair.b}", pair.kappa, _pair_basis(pair)) for pair in self.pairs),
        ]
        if study.items.judges:
            label = "The judge and the humans"
            rows.append(Row(label, self.judge_kappa, "Cohen's kappa", "", COEFFICIENT, "main"))
        chart = IntervalChart(
            "Agreement beyond chance", rows, study.confidence, COEFFICIENT, (0, 1)
        )
        notes = lopsided_note(self.unanimous, self.alpha, "The coefficient")
        if len(study.items.raters) > _MOST_PAIRED:
            notes.append(Sentence(f"Pairs are of the {_MOST_PAIRED} busiest raters.", "note"))
        if any(0 < 2 * pair.items < self.items for pair in self.pairs):
            few = "Some pairs share few items. A rater who sees only disputes will score low."
            notes.append(Sentence(few, "note"))
        return [Sentence(self._summary()), chart, *notes]

    def _summary(self) -> str:
        if not self.items:
            return "No item was labelled by two people yet."
        said = f"Raters differ on {out_of(self.disputed, self.items)} items that they share."
        if self.unsettled:
            return (
                f"{said} {counted(self.unsettled, 'item has', 'items have')} no final label. "
                "Settle them, and give the result as the human label. Until then, each is shared "
                "out among its raters' labels."
            )
        return (
            f"{said} Every item has a final label. Do not expect the judge to agree with your "
            "people much more than they agree with each other."
        )


def _pair_basis(pair: Pair) -> str:
    raw = f"{percent(pair.raw.value)} of " if isinstance(pair.raw, Estimate) else ""
    return f"same on {raw}{pair.items:,} · Cohen's kappa"


def applies(study: Study) -> bool:
    return len(study.items.raters) > 1


def disputes(study: Study) -> tuple[Flags, Flags]:
    """The items on which raters differ, and those that two or more rated."""
    levels = np.stack([said.level for said in study.items.raters.values()])
    rated = levels >= 0
    differs = (rated & (levels != levels.max(axis=0))).any(axis=0)
    return differs, rated.sum(axis=0, dtype=np.int16) > 1


def analyse(study: Study) -> Raters:
    design, confidence = study.design, study.confidence
    classes = len(study.items.classes.names)
    levels = {name: said.level for name, said in study.items.raters.items()}
    is_disputed, is_shared = disputes(study)
    listing, shared = _to_adjudicate(study, is_disputed), int(np.count_nonzero(is_shared))
    undefined = ONE_CLASS if shared else _NO_OVERLAP
    busiest = sorted(levels, key=lambda name: -np.count_nonzero(levels[name] >= 0))[:_MOST_PAIRED]
    pairs = [
        Pair(a, b, pair.items, figure(pair.raw(), _NO_OVERLAP), figure(pair.kappa(), ONE_CLASS))
        for a, b in itertools.combinations([name for name in levels if name in busiest], 2)
        if (pair := stats.rater_pair(design, levels[a], levels[b], classes, confidence))
    ]
    ratings, ordinal = list(levels.values()), study.items.classes.points is not None
    fleiss = stats.fleiss_kappa(design, ratings, classes, confidence)
    alpha = stats.krippendorff_alpha(design, ratings, classes, confidence, ordinal=ordinal)
    judge = judge_agreement.over_classes(study, design)
    return Raters(
        items=shared,
        unanimous=figure(
            rates.proportion(design.subset(is_shared), ~is_disputed, confidence), _NO_OVERLAP
        ),
        pairs=pairs,
        fleiss_kappa=figure(fleiss.kappa if fleiss else None, undefined),
        alpha=figure(alpha, undefined),
        judge_kappa=judge if isinstance(judge, Refusal) else figure(judge.kappa(), ONE_CLASS),
        disputed=int(np.count_nonzero(is_disputed)),
        unsettled=int(np.count_nonzero(study.items.human.level == UNSURE)),
        first_disputes=listing.records(),
        fleiss_basis=f"{fleiss.ratings_each} ratings of {counted(fleiss.items, 'item')} · "
        if fleiss
        else "",
        listing=listing,
    )


def _to_adjudicate(study: Study, disputed: Flags) -> Listing:
    votes = {name: said_by(study, said) for name, said in study.items.raters.items()}

    def together(at: Indexes) -> list[str]:
        return [
            "; ".join(f"{name}: {vote}" for name, vote in zip(votes, row, strict=True) if vote)
            for row in zip(*(column(at) for column in votes.values()), strict=True)
        ]

    columns = votes if len(votes) <= _MOST_VOTE_COLUMNS else {"votes": together}
    columns = {**columns, "final": said_by(study, study.items.human)}
    unsettled = study.items.human.level == UNSURE
    positions = positions_of(disputed | unsettled, 1 - unsettled.astype(np.int8))
    return Listing(study, positions, columns, "Items on which raters differ, unsettled first")


describe = Raters.describe
