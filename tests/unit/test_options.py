"""One declaration and one parser for each option, whichever door it comes in by."""

import datetime
import inspect
import random
from collections import defaultdict
from contextlib import suppress
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Literal, get_args, get_origin

import numpy as np
import pytest

import judge_calibrator as jc
from gating import ROLES, run
from judge_calibrator import InputError, options
from judge_calibrator.cli import main
from judge_calibrator.options import KEYWORDS, OPTIONS, declared, numbers, settings
from judge_calibrator.study.sampling import Sampling
from stressing import ODD_JSON, ODD_TEXT

COUNTS = (161, 21, 2, 16, 5000, 4700)
RATES = [name for name, one in OPTIONS.items() if type(one.unit) is numbers.Rate]
WHOLE = [name for name, one in OPTIONS.items() if type(one.unit) is numbers.Count]


def parsed(name, given):
    return OPTIONS[name].parse(given)


def fault(name, given):
    with pytest.raises(InputError) as caught:
        parsed(name, given)
    assert caught.value.field == name
    return caught.value.problem


@pytest.mark.parametrize(
    "given",
    [
        *("5000", " 5,000 ", "5 000", "5\u202f000", "5'000", "5_000", "5000.0", "5,000.00"),
        *("5.000,0", "\uff15000", 5000, 5000.0, np.int32(5000), np.float32(5000), Decimal(5000)),
    ],
)
def test_spellings_of_a_count(given):
    assert {parsed(name, given) for name in (*WHOLE, "run_passes", "verdicts_per_month")} == {5000}


@pytest.mark.parametrize("text", ["1.000.000", "10,00,000", "1 000 000", "1,000,000"])
def test_spellings_of_a_million(text):
    assert {parsed(name, text) for name in ("run_size", "hourly_rate", "review_cost")} == {10**6}


@pytest.mark.parametrize(
    "given",
    [
        *("5.000", "-3", "−3", "2.5", "5,0000", "5000,000", "12 34", "x", "1e3", "5%", "9" * 5000),
        *(2.5, True, np.True_, [1], float("nan"), float("inf"), 10**13, 10**400),
    ],
    ids=lambda given: repr(given)[:12],
)
def test_what_is_not_plainly_a_count_is_refused(given):
    for name in WHOLE:
        fault(name, given)


@pytest.mark.parametrize(
    "given",
    ["0.07", "0,07", ".07", "7%", "7 %", "7,0%", "7 points", "7pp", "7e-2", 0.07, Fraction(7, 100)],
)
def test_every_rate_reads_the_same(given):
    assert len(RATES) > 15
    assert {parsed(name, given) for name in RATES} == {0.07}


@pytest.mark.parametrize("given", ["40", 40, "1.5", "-0.1", "101%", "high", "7 items", True, "nan"])
def test_what_one_rate_refuses_all_do(given):
    for name in RATES:
        fault(name, given)


def test_a_programs_own_decimal_precision_moves_no_number():
    with localcontext(prec=1):
        assert parsed("min_pass_rate", "87.5%") == 0.875
        assert options.parse({"run_size": 5000, "run_passes": "94%"})["run_passes"] == 4700


def test_no_text_escapes_as_another_error():
    for given in (*ODD_TEXT, *ODD_JSON, "1..%", "1e999%", "1e-999%"):
        for option in OPTIONS.values():
            with suppress(InputError):
                assert option.parse(value := option.parse(given)) == value, (option.name, given)


def test_a_bare_percentage_is_told_how_to_write_it():
    assert "90% is 0.9" in fault("least_recall", "90")
    assert "add up to 1%" in fault("shares", "en=0.5%, de=0.5%")
    assert "1% is 0.01" in fault("max_regression", 1)
    assert {parsed("confidence", text) for text in ("95", "95%", "0.95", "0,95", 0.95)} == {0.95}


def test_a_mark_that_could_group_or_divide_is_refused():
    for name in ("minutes", "hourly_rate", "false_pass_cost"):
        assert "Is it 1500 or 1.5?" in fault(name, "1,500")
        assert [parsed(name, text) for text in ("1.500", "1,5", "0,125", "$2")] == [
            1.5,
            1.5,
            0.125,
            2,
        ]
    assert "Is it 1500 or 1.5?" in fault("verdicts_per_month", "1.500")
    with pytest.raises(InputError, match="pass_from"):
        jc.report(run(1), **ROLES, pass_from="1,500")


@pytest.mark.parametrize(
    "text", ["4700", "4,700", "94%", "94 %", "94,0%", "94.001%", "4,700 items"]
)
def test_passes_as_a_count_or_a_percentage(text):
    assert jc.estimate(*COUNTS[:4], "5,000", text).counts.run_passes == 4700


@pytest.mark.parametrize("text", ["0.94", "94.0", "101%", "%", 0.94])
def test_passes_that_could_be_either_are_refused(text):
    with pytest.raises(InputError, match="run_passes"):
        jc.estimate(*COUNTS[:5], text)


def test_a_box_adds_its_unit_and_speaks_in_it():
    typed = {"margin": "0.5", "min_change": "2", "judge_rate_b": "91", "min_kappa": "0.6"}
    wanted = {"margin": 0.005, "min_change": 0.02, "judge_rate_b": 0.91, "min_kappa": 0.6}
    assert options.from_form(typed, typed) == (wanted, [])
    typed = {"margin": "70", "recall_margin": "x", "pass_rate": "0.8", "sensitivity": "180"}
    assert [problem.problem for problem in options.from_form(typed, typed)[1]] == [
        "Give a value from 0.1 to 50 points.",
        "Give a value from 0.1 to 50 points.",
        "Is that 80% or 0.8%? Type it with its % sign.",
        "Give a value from 0% to 100%.",
    ]


def test_a_value_is_the_same_after_a_box_a_file_or_a_second_parsing():
    rng = random.Random(4)
    values = [
        *[("scale", given) for given in ("1-5", "5-1", "-2..2", "0,0.5,1", ["Bad", "Good"])],
        *[("overlap", False), ("verdicts_name", "Seat"), ("sampling", "BY_VERDICT")],
        *[("value_map", {"Tie": 0, "": "unsure"}), ("judge", ["a", "b"]), ("pass_label", False)],
        *[("shares", "en=70%, de=30%"), ("split_map", "Val=holdout; x=dev")],
        *[("tokens", "1,500/300; Large=1500/20"), ("tokens", (1.125, 2)), ("prices", "1.125/5")],
    ]
    for _ in range(20):
        share = round(rng.uniform(0.001, 0.5) ** rng.choice([1, 1, 2]) + 0.001, rng.randint(3, 17))
        values += [(name, min(share, 0.5)) for name in RATES]
        values += [(name, rng.randint(1, 10 ** rng.randint(1, 12))) for name in ("budget", "seed")]
        values += [(n, round(rng.uniform(1, 999), 3)) for n in ("minutes", "verdicts_per_month")]
    for name, given in values:
        value = parsed(name, given)
        assert parsed(name, value) == value
        assert options.from_form({name: OPTIONS[name].to_boxes(value)}, [name]) == (
            {name: value},
            [],
        )
        if OPTIONS[name].saved:
            loaded = settings.loads(settings.dumps({name: given}))
            assert parsed(name, loaded.get("policy", loaded)[name]) == value


def test_the_command_and_the_library_read_text_alike(capsys):
    typed = {"run_size": "5,000", "pass_rate": "80%", "sensitivity": "0,9", "specificity": "0.8"}
    typed |= {"margin": "2 points", "minutes": "1,5", "confidence": "90"}
    values = {"run_size": 5000, "pass_rate": 0.8, "sensitivity": 0.9, "specificity": 0.8}
    wanted = jc.plan(**values, margin=0.02, minutes=1.5, confidence=0.9).to_json()
    assert main(["plan", "--format=json", *jc.answers.as_options(typed)]) == 0
    assert capsys.readouterr().out == jc.plan(**typed).to_json() == wanted


def test_names_may_come_in_any_collection():
    for given in (
        ("a", "b"),
        np.array(["a", "b"]),
        (name for name in "ab"),
        {"a": 1, "b": 2}.keys(),
    ):
        assert parsed("judge", given) == ("a", "b")
    rows = run(1)
    assert list(jc.report(rows, **ROLES, slice=iter(["area"])).slices) == ["area"]
    assert parsed("date", datetime.datetime(2020, 2, 29, 12)) == datetime.date(2020, 2, 29)


@pytest.mark.parametrize(
    ("call", "meant"),
    [
        (lambda: jc.report("absent.csv", humna="label"), "human"),
        (lambda: jc.report("absent.csv", raters="a"), "rater"),
        (lambda: jc.report("absent.csv", sampling="randon"), "random"),
        (lambda: jc.report("absent.csv", settings={"slcie": "a"}), "slice"),
        (lambda: jc.estimate(*COUNTS, confidance=0.9), "confidence"),
        (lambda: jc.plan(*COUNTS, margins=0.02), "margin"),
        (lambda: jc.sample("absent.csv", alocate="score"), "allocate"),
        (lambda: jc.sample("absent.csv", allocate="scores"), "score"),
        (lambda: jc.gate("absent.csv", min_kapa=0.6), "min_kappa"),
        (lambda: jc.history("absent.csv", {"min-kappa": 0.6}), "min_kappa"),
    ],
)
def test_a_slip_gets_the_nearest_name_before_any_file_is_read(call, meant):
    with pytest.raises(InputError, match=f"Did you mean {meant}\\?") as caught:
        call()
    assert len(str(caught.value)) < 100


@pytest.mark.parametrize(
    ("words", "meant"), [(["reprot"], "report"), (["report", "a.csv", "--humna=x"], "--human")]
)
def test_the_command_names_the_nearest_too(words, meant, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words)
    assert f"Did you mean {meant}?" in capsys.readouterr().err


def test_a_blank_lifts_no_rule():
    with pytest.raises(InputError, match="min_kappa: This is blank"):
        jc.gate(jc.estimate(*COUNTS), min_pass_rate=0.5, min_kappa="")


@pytest.mark.parametrize("name", list(KEYWORDS))
def test_help_and_signature_spell_out_every_keyword(name):
    function = getattr(jc, name)
    assert set(inspect.signature(function).parameters) - {"data"} == set(KEYWORDS[name])
    assert all(one.help in function.__doc__ for one in KEYWORDS[name].values())


def test_the_package_lists_its_names():
    assert {"report", "gate", "Plan", "InputError"} < set(dir(jc))
    assert all(getattr(jc, name) is not None for name in jc.__all__)
    with pytest.raises(AttributeError, match="Did you mean report"):
        jc.reprot  # noqa: B018


def test_literals_are_the_choices():
    literals = defaultdict(set)
    for keywords in (declared.GateKeywords, declared.SampleKeywords):
        for name, hint in keywords.__annotations__.items():
            for part in get_args(hint.__origin__):
                literals[name] |= set(get_args(part) if get_origin(part) is Literal else ())
    assert literals["sampling"] == {way.value for way in Sampling if way}
    for name in literals.keys() - {"include_text", "make_split", "open_holdout"}:
        assert literals[name] == set(OPTIONS[name].unit.choices)
