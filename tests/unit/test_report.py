import csv
import doctest
import io
import json
import random

import pytest

import judge_calibrator as jc
from judge_calibrator.api import files
from judge_calibrator.cli import main

SAMPLE = [("pass", "pass", 161), ("pass", "fail", 21), ("fail", "pass", 2), ("fail", "fail", 16)]
RUN = [("pass", "", 4700), ("fail", "", 300)]


def columns(groups, names=("verdict", "label")):
    """Each group is some cells and how many rows hold them."""
    rows = [cells for *cells, count in groups for _ in range(count)]
    return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))


def report(groups, names=("verdict", "label"), **keywords):
    defaults = {"judge": "verdict", "human": "label", "sampling": "random"}
    return jc.report(columns(groups, names), **defaults | keywords)


@pytest.mark.parametrize("sampling", ["random", "by-verdict", "by-label", "other-run", None])
def test_rows_give_what_their_counts_give(sampling):
    found = report(SAMPLE + RUN, sampling=sampling).to_dict()
    expected = jc.estimate(161, 21, 2, 16, 5000, 4700, sampling=sampling).to_dict()
    assert found["counts"] == expected["counts"]
    assert found["gaps"] == expected["gaps"] == []
    for key in ("pass_rate", "judge_rate", "human_only", "plain_ppi", "rogan_gladen"):
        assert found[key] == pytest.approx(expected[key])
    for key, figure in expected["agreement"].items():
        assert found["agreement"][key] == pytest.approx(figure, abs=0.01)


def test_a_labelled_file_and_a_run_file():
    labelled, run = columns(SAMPLE), {"verdict": columns(RUN)["verdict"]}
    result = jc.report([labelled, run], judge="verdict", human="label", sampling="random")
    assert result.pass_rate.value == pytest.approx(0.8373, abs=5e-5)
    assert (result.rows.read, result.rows.labelled, result.rows.unlabelled) == (5200, 200, 5000)


def test_the_published_three_class_example():
    result = report(
        [
            ("pass", "pass", 156),
            ("borderline", "pass", 4),
            ("borderline", "borderline", 15),
            ("pass", "borderline", 10),
            ("fail", "fail", 5),
            ("pass", "fail", 10),
        ]
    )
    assert result.agreement.raw.value == pytest.approx(0.88)
    assert result.agreement.kappa.value == pytest.approx(0.575, abs=5e-4)
    by_class = {name: figure.value for name, figure in result.classes.agreement.items()}
    assert by_class == pytest.approx({"pass": 0.975, "borderline": 0.6, "fail": 1 / 3})


def test_a_dead_class_is_called_out():
    result = report([("a", "a", 30), ("b", "b", 30), ("a", "c", 6)])
    assert result.classes.dead == ["c"]
    assert result.pass_rate.refused == "no_pass_rule"
    assert "counts" not in result.to_dict()


def test_one_class_is_undefined_and_ten_of_ten_is_not_certain():
    agreement = report([("pass", "pass", 10)]).agreement
    assert "one class" in agreement.kappa.reason
    assert (agreement.raw.low, agreement.raw.high) == pytest.approx((0.722, 1), abs=5e-4)


def test_seven_unanimous_raters_are_undefined():
    data = {f"r{number}": ["pass"] * 5 for number in range(7)}
    raters = jc.report(data, rater=list(data)).raters
    assert raters.alpha.refused == raters.fleiss_kappa.refused == "one_class"
    assert {pair.kappa.refused for pair in raters.pairs} == {"one_class"}


def test_one_dissent_among_22_ratings_gives_an_alpha_near_zero_and_says_why():
    result = jc.report({"a": ["pass"] * 11, "b": ["pass"] * 10 + ["fail"]}, rater=["a", "b"])
    assert result.raters.alpha.value == pytest.approx(0, abs=1e-9)
    assert "so common" in " ".join(result.to_text().split())


def test_weights_follow_the_scale():
    assert report(
        [(1, 1, 1), (1, 3, 1)], scale="1-3"
    ).agreement.weighted_kappa.value == pytest.approx(0)
    # scikit-learn gives 0.6259 with labels=[1, 2, 3, 4, 5], and 0.5714 with only the values seen.
    gapped = report([(1, 1, 1), (5, 5, 1), (1, 2, 1), (2, 1, 1), (2, 5, 1)], scale="1-5")
    assert gapped.agreement.weighted_kappa.value == pytest.approx(0.6259, abs=5e-5)


@pytest.mark.parametrize("stray", ["", "GRID: C", "0.9", "null"])
def test_a_stray_verdict_is_neither_a_pass_nor_a_fail(stray):
    result = report([("1", "1", 30), ("0", "0", 30), (stray, "1", 2), ("1", "", 60), ("0", "", 60)])
    assert (result.counts.tp, result.counts.fn, result.rows.unscored) == (30, 0, 2)
    assert result.abstention.decided.value == pytest.approx(180 / 182)
    assert result.pass_rate.value == pytest.approx(92 / 182)
    assert list(result.rows.notes[0].row_numbers) == [61, 62]


def test_a_score_of_zero_without_a_verdict_is_not_a_pass():
    rows = [{"pass": True, "score": 1, "label": 1}, {"score": 0, "label": 0}] * 5
    result = jc.report(rows, judge="pass", human="label")
    assert (result.counts.fp, result.rows.unscored) == (0, 5)


def test_skipped_hard_failures_are_not_dropped():
    skipped = [SAMPLE[0], ("pass", "fail", 7), ("pass", "skip", 14), *SAMPLE[2:]]
    result = report(skipped + RUN)
    all_bad, all_good = (jc.pass_rate(tp, 182 - tp, 2, 16, 5000, 4700) for tp in (161, 175))
    assert result.pass_rate.value == pytest.approx((all_bad.value + all_good.value) / 2)
    assert (result.pass_rate.low, result.pass_rate.high) == pytest.approx(
        (all_bad.low, all_good.high)
    )
    assert "1. Settle the 14 unsure" in result.to_text()


def test_raters_are_never_put_to_a_vote():
    votes = [("pass", "pass", "pass", "fail", 10), ("pass", "pass", "pass", "pass", 30)]
    result = report(votes, ("verdict", "a", "b", "c"), human=None, rater=["a", "b", "c"])
    assert (result.raters.disputed, result.raters.unsettled, result.counts.tp) == (10, 10, 30)
    assert result.pass_rate.value == pytest.approx((30 + 10 * 2 / 3) / 40)
    assert len(result.disputes_csv().splitlines()) == 11


GROUPED = [
    *[("pass", "pass", "en", 45), ("pass", "fail", "en", 5), ("pass", "", "en", 850)],
    *[("pass", "pass", "de", 25), ("pass", "fail", "de", 25), ("pass", "", "de", 50)],
]
WITH_GROUP = ("verdict", "label", "group")


@pytest.mark.parametrize(
    ("keywords", "rate"),
    [
        ({"stratum": "group", "sampling": "stratified"}, 0.9 * 0.9 + 0.1 * 0.5),
        ({"system": "group"}, 0.9 * 0.9 + 0.1 * 0.5),
        ({"stratum": "group", "sampling": "stratified", "shares": "EN=25%, de=75%"}, 0.6),
        ({"stratum": "group", "sampling": "stratified", "shares": {"en": 0.25, "de": 0.75}}, 0.6),
    ],
)
def test_groups_are_weighted_by_their_rows_or_their_shares(keywords, rate):
    result = report(GROUPED, WITH_GROUP, **keywords)
    assert result.pass_rate.value == pytest.approx(rate)
    assert result.agreement.precision.value == pytest.approx(rate)
    assert result.human_only.refused == "needs_uniform_draw"


def test_a_weighted_draw_needs_something_to_weight_by():
    labelled = [group for group in GROUPED if group[1]]
    stratified = {"stratum": "group", "sampling": "stratified"}
    assert report(labelled, WITH_GROUP, **stratified).pass_rate.refused == "no_run"
    shares = {"shares": "en=50,de=50"}
    assert report(labelled, WITH_GROUP, **stratified, **shares).pass_rate.value == pytest.approx(
        0.7
    )
    assert report(GROUPED, WITH_GROUP, sampling="stratified").pass_rate.refused == "no_strata"
    by_verdict = report(SAMPLE, sampling="by-verdict", stratum="verdict", shares="pass=94,fail=6")
    assert by_verdict.pass_rate.value == pytest.approx(0.94 * 161 / 182 + 0.06 * 2 / 18)


@pytest.mark.parametrize("shares", ["en=70%", "en=.7,fr=.3", "en=1,de=0", "en", {"en": 3, "de": 4}])
def test_shares_that_do_not_fit_are_an_error(shares):
    with pytest.raises(jc.InputError) as caught:
        report(GROUPED, WITH_GROUP, stratum="group", shares=shares)
    assert caught.value.field == "shares"


def test_repeated_ids_are_clusters():
    once = columns(SAMPLE) | {"id": list(range(200))}
    fivefold = {name: cells * 5 for name, cells in once.items()}
    roles = {"judge": "verdict", "human": "label", "id": "id", "sampling": "random"}
    single, repeated = (jc.report(data, **roles).pass_rate for data in (once, fivefold))
    assert repeated.margin == pytest.approx(single.margin, rel=0.05)


def test_criteria_are_never_blended():
    groups = [
        ("pass", "pass", "tone", 9),
        ("pass", "fail", "tone", 1),
        ("pass", "fail", "facts", 8),
    ]
    result = report(groups, WITH_GROUP, criterion="group")
    assert result.pass_rate.refused == "several_criteria"
    rates = {
        name: part["pass_rate"]["value"] for name, part in result.to_dict()["criteria"].items()
    }
    assert rates == {"tone": 0.9, "facts": 0}
    assert len(result.disagreements_csv(only_criterion="FACTS").splitlines()) == 9


def test_a_weak_slice_is_flagged_and_a_thin_one_marked():
    sound = [
        (v, h, topic, n)
        for topic in "ab"
        for v, h, n in (("pass", "pass", 60), ("fail", "fail", 40))
    ]
    weak = [("pass", "pass", "c", 60), ("pass", "fail", "c", 30), ("fail", "fail", "c", 10)]
    slices = report([*sound, *weak, ("pass", "fail", "d", 2)], WITH_GROUP, slice="group").slices
    assert slices["group"]["c"].flags["false_acceptance"] == "higher"
    assert "pass_rate" not in slices["group"]["c"].flags
    assert slices["group"]["d"].thin
    assert not slices["group"]["d"].flags


SECRET = "=cmd|' the secret <b>answer</b>"
WITH_TEXT = [
    ("fail", "pass", "x", SECRET, 1),
    ("pass", "fail", "y", SECRET, 2),
    ("pass", "pass", "y", "", 9),
]
TEXT_NAMES = ("verdict", "label", "group", "text")


@pytest.mark.parametrize("role", ["text", "id"])
def test_exports_hold_item_text_only_when_asked(role):
    def exports(**keywords):
        result = report(WITH_TEXT, TEXT_NAMES, **{role: "text"}, **keywords)
        forms = result.to_json(), result.to_html(), result.to_markdown(), result.to_text()
        return [*forms, result.disagreements_csv()]

    assert not any("secret" in export for export in exports())
    assert all("secret" in export for export in exports(include_text=True))


def test_disagreements_list_false_passes_first_and_stay_text():
    result = report(WITH_TEXT, TEXT_NAMES, text="text", slice="group", include_text=True)
    rows = list(csv.DictReader(io.StringIO(result.disagreements_csv().removeprefix("\ufeff"))))
    assert [(row["row"], row["kind"]) for row in rows] == [
        ("2", "false pass"),
        ("3", "false pass"),
        ("1", "false fail"),
    ]
    assert rows[0]["text"] == f"'{SECRET}"
    assert "<b>answer" not in result.to_html()
    assert len(result.disagreements_csv(only_class="pass").splitlines()) == 2
    assert len(result.disagreements_csv(only_slice="group=y").splitlines()) == 3


def test_any_small_table_gives_a_report_or_a_question():
    rng = random.Random(4)
    reports = 0
    for _ in range(150):
        size = rng.choice([1, 2, 7, 60])
        spellings = rng.choice([["pass", "fail"], ["pass"], list("12345"), ["A", "B", "tie"]])

        def cells(*extra, spellings=spellings, size=size):
            return rng.choices([*spellings, *rng.choice([(), extra])], k=size)

        data = {name: cells("", "", "unsure") for name in ("label", "a", "b")}
        data |= {name: cells("", "oops?") for name in ("verdict", "other")}
        data |= {name: rng.choices("xyz", k=size) for name in ("p", "q")}
        roles = rng.sample(["id", "cluster", "slice", "stratum", "system", "criterion", "text"], 2)
        keywords = dict(zip(roles, "pq", strict=True)) | {
            "judge": rng.choice([["verdict"], ["verdict", "other"], None]),
            "human": rng.choice(["label", None]),
            "rater": rng.choice([["a", "b"], None]),
            "pass_from": rng.choice([3, None]) if "3" in spellings else None,
            "sampling": rng.choice(
                ["random", "random", "by-verdict", "stratified", "by-label", None]
            ),
        }
        try:
            result = jc.report(data, **keywords)
        except jc.InputError:
            continue
        reports += 1
        assert json.loads(result.to_json())["rows"]["read"] == size
        assert " nan" not in result.to_html()
    assert reports > 75


def test_the_command_gives_the_librarys_report(tmp_path, capsys):
    data, errors = tmp_path / "run.csv", tmp_path / "errors.csv"
    data.write_text("verdict;label\n" + "".join(f"{v};{h}\n" * n for v, h, n in SAMPLE + RUN))
    options = ["--judge", "verdict", "--human", "label", "--sampling", "random"]
    assert main(["report", str(data), *options, "--format=json", f"--disagreements={errors}"]) == 0
    expected = jc.report(data, judge="verdict", human="label", sampling="random")
    assert json.loads(capsys.readouterr().out) == expected.to_dict()
    assert len(errors.read_text("utf-8").splitlines()) == 1 + 23
    assert main(["report", str(data), "--judge", "verdit"]) == 2
    assert 'Did you mean "verdict"' in capsys.readouterr().err
    assert main(["report", str(tmp_path / "absent.csv"), *options]) == 2


def test_docstring_example():
    assert doctest.testmod(files) == (0, 2)
