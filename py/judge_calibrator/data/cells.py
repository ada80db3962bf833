"""The cells of every chosen column as codes, row by row, before rows become items."""

from functools import cached_property

import numpy as np

from judge_calibrator.data import error_messages
from judge_calibrator.data.codes import (
    ABSENT,
    Codes,
    Mask,
    in_order_met,
    of_items,
    positions_by_code,
)
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.failed_calls import failed_calls
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.forms import read_forms
from judge_calibrator.data.keys import Key, group_key, id_key
from judge_calibrator.data.model import BLANK_NAME
from judge_calibrator.data.pairwise import merge_ties, position_meanings
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.vocabulary import FAILED, Vocabulary
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question
from judge_calibrator.spellings import UNCHANGED, fold


class Cells:
    def __init__(self, rows: Rows, roles: Roles) -> None:
        self.rows, self.roles = rows, roles
        verdicts = rows.judge_side
        self.written = written = read_forms(rows, roles, verdicts)
        self.people = Vocabulary(rows, rows.human_side, written.people, roles, "human", {})
        positions = position_meanings(self.people.values, bool(rows.swapped))
        self.judges = Vocabulary(rows, verdicts, written.judges, roles, "judge", positions)
        merge_ties(self.people, self.judges)
        self.failed_calls = found = failed_calls(rows, self.judges, roles)
        self.error_messages = error_messages.error_messages(rows, self.judges, roles)
        self._stated = [*self.judges.codes]
        self._failures: list[tuple[int, Pick, Mask]] = []
        if found and found.certain:
            self._fail(0, found.column, found.rows)
        for messages in self.error_messages if error_messages.CODE in roles.confirm else ():
            self._fail(messages.judge, messages.column, messages.rows)
        self._groups: dict[tuple[str, str], Key] = {}
        for name, columns in ((rows.rater_name, rows.raters), (rows.judge_name, rows.judges)):
            if name and len(columns) != 1:
                raise InputError(
                    "a column of names goes with exactly one column of "
                    f"{'verdicts' if name.role == 'judge_name' else 'labels'}, "
                    f"and {len(columns)} are chosen.",
                    name.role,
                )

    def _fail(self, judge: int, column: Pick, failed: Mask) -> None:
        verdicts = self.judges.codes[judge]
        self._failures.append((judge, column, failed))
        self.judges.codes[judge] = np.where(failed & (verdicts != ABSENT), FAILED, verdicts)

    def share_failures(self, originals: Codes, copies: Codes) -> None:
        """A fallback is still one when it is copied to a file that has no column to say so."""
        for judge, column, failed in self._failures:
            stated, is_silent = self._stated[judge], ~self.rows.within(column.where)[copies]
            is_same = stated[originals] == stated[copies]
            self.judges.codes[judge][copies[failed[originals] & is_same & is_silent]] = FAILED

    @cached_property
    def question_on_messages(self) -> Question | None:
        return error_messages.question(self.error_messages, self.judges, self.roles)

    @cached_property
    def ids(self) -> Key | None:
        return id_key(self.rows)

    @cached_property
    def changes(self) -> Codes:
        """For each row, a code for what its probe changed: 0 where it is no probe."""
        key = self.group(self.rows.probe)
        codes = [0 if fold(name) in UNCHANGED else at + 1 for at, name in enumerate(key.names)]
        return np.array([*codes, 0], np.int32)[key.codes]

    @property
    def scope(self) -> list[Codes]:
        """The codes that tell apart items with the same id."""
        rows = self.rows
        return self.shared(rows.system, rows.criterion) + ([self.changes] if rows.probe else [])

    def group(self, pick: Pick) -> Key:
        if (pick.role, pick.name) not in self._groups:
            self._groups[pick.role, pick.name] = group_key(self.rows, pick)
        return self._groups[pick.role, pick.name]

    def shared(self, *picks: Pick) -> list[Codes]:
        """The codes of those grouping columns that every file has."""
        return [self.group(p).codes for p in picks if len(p.where) == len(self.rows.tables)]

    def named_codes(self, pick: Pick, at: Codes) -> tuple[np.typing.NDArray[np.int32], list[str]]:
        """The group of each of these rows, numbered in the order met, and the groups' names."""
        key = self.group(pick)
        names = [*key.names, ""]
        codes, used = in_order_met(
            np.where(of_items(key.empty, at), len(key.names), of_items(key.codes, at))
        )
        return codes, [names[code] or BLANK_NAME for code in used.tolist()]

    def split(self, pick: Pick, at: Codes) -> dict[str, Codes]:
        """Positions within `at`, by the group of the row that stands there."""
        codes, names = self.named_codes(pick, at)
        return dict(zip(names, positions_by_code(codes, len(names)), strict=False))

    def filled_columns(self, vocabulary: Vocabulary, table: int) -> tuple[bool, ...]:
        """For each column of a side, whether this file has any value in it."""
        return tuple(shares[table] > 0 for shares in vocabulary.filled_shares)
