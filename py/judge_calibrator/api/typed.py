"""Numbers as people type them, into a form or a command."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from judge_calibrator.errors import InputError
from judge_calibrator.questions.rate.run_passes import CODE
from judge_calibrator.study.counts import confidence_level, fraction, whole_number

_LONGEST = 40
# Groups of three, or India's groups of two, under one separator. A lone point is ambiguous.
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([, '’_])(?:\d{2,3}\1)*\d{3}|(?:\.\d{3}){2,})", re.ASCII)
_WHOLE = re.compile(r"(\d+)(?:[.,]0{1,2})?|([1-9]\d{0,2}(?:,\d{3})+)\.0+", re.ASCII)
_DECIMAL = re.compile(r"(\d+[.,]?\d*|[.,]\d+) ?(%|points?|pts?|pp)?", re.ASCII | re.IGNORECASE)
_ITEMS = re.compile(r"(?<=\d) ?items?$", re.IGNORECASE)


def count(typed: str, field: str) -> int:
    text = _tidy(typed, field)
    if _GROUPED.fullmatch(text):
        return whole_number(int(re.sub(r"\D", "", text)), field)
    if whole := _WHOLE.fullmatch(text):
        return whole_number(int(whole[1] or whole[2].replace(",", "")), field)
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        raise InputError(f"“{text}” could be thousands or a decimal. Type digits alone.", field)
    if re.match(r"[-−] ?\d", text):
        raise InputError("A count cannot be negative.", field)
    raise InputError(f"“{text}” is not a whole number of items.", field)


def passes(typed: str, run_size: int, field: str = "run_passes") -> int:
    """A count, with or without "items", or a percentage of the run, to the nearest item."""
    text = _ITEMS.sub("", _tidy(typed, field))
    if text.endswith("%"):
        share = _decimal(text, field)[0] / 100
        fraction(share, field)
        return round(share * run_size)
    if re.fullmatch(r"\d{0,2}[.,]\d{1,2}|0[.,]\d+", text):
        raise InputError("Type a count, or a percentage with its % sign.", field)
    return count(text, field)


def rate(typed: str, field: str) -> float:
    """A fraction such as 0.91, or a percentage with its sign."""
    number, has_unit = _decimal(_tidy(typed, field), field)
    return fraction(number / 100 if has_unit else number, field)


def percentage(typed: str, field: str) -> float:
    """For a box that asks for a percentage, where a bare 0.91 could be meant either way."""
    number, has_unit = _decimal(_tidy(typed, field), field)
    if 0 < number <= 1 and not has_unit:
        options = f"{float(100 * number):g}% or {float(number):g}%"
        raise InputError(f"Is that {options}? Type it with its % sign.", field)
    return percentage_points(typed, field)


def percentage_points(typed: str, field: str) -> float:
    return fraction(_decimal(_tidy(typed, field), field)[0] / 100, field)


def confidence(typed: str, field: str) -> float:
    """95, 95% and 0.95 are the same: no level in range can be read two ways."""
    number, has_unit = _decimal(_tidy(typed, field), field)
    return confidence_level(number / 100 if has_unit or number > 1 else number)


def words(typed: str, field: str) -> str:
    return typed.strip()


Parser = Callable[[str, str], Any]

ESTIMATE_FIELDS: dict[str, Parser] = {
    **dict.fromkeys(("tp", "fp", "fn", "tn", "run_size"), count),
    **dict.fromkeys(("tp_b", "fp_b", "fn_b", "tn_b", "run_size_b"), count),
    **dict.fromkeys(("sampling", "name_a", "name_b"), words),
    **dict.fromkeys(("judge_rate_b", "min_change"), rate),
    "confidence": confidence,
}


def estimate_keywords(
    typed: Mapping[str, str], parsers: Mapping[str, Parser] = ESTIMATE_FIELDS
) -> tuple[dict[str, Any], list[InputError]]:
    """Keywords for `estimate` from the entries that are not blank, and every problem with them."""
    keywords: dict[str, Any] = {}
    problems = []

    def run_passes(text: str, field: str) -> int:
        return passes(text, keywords.get(field.replace("passes", "size"), 0), field)

    for field, parse in {**parsers, "run_passes": run_passes, "run_passes_b": run_passes}.items():
        if typed.get(field, "").strip():
            try:
                keywords[field] = parse(typed[field], field)
            except InputError as problem:
                problems.append(problem)
    return keywords, problems


def confirmed(typed: Mapping[str, str]) -> list[str]:
    """For `estimate`'s `confirm`: passes that are typed with their unit leave nothing to ask."""
    texts = {end: typed.get(f"run_passes{end}", "").strip() for end in ("", "_b")}
    return [CODE + end for end, text in texts.items() if text[-1:] == "%" or _ITEMS.search(text)]


def _tidy(typed: str, field: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", typed).split())
    if len(text) > _LONGEST:
        raise InputError("That is too long to be a number.", field)
    return text


def _decimal(text: str, field: str) -> tuple[Fraction, bool]:
    if not (match := _DECIMAL.fullmatch(text)):
        raise InputError(f"“{text}” is not a number from 0 upwards.", field)
    return Fraction(match[1].replace(",", ".")), bool(match[2])
