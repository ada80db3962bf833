"""The roles and findings of "Is it biased?", through the public function."""

import json

import pytest

import judge_calibrator as jc
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Refusal
from judge_calibrator.read import read_columns
from proposing import proposed_roles

# 20 pairs keep their verdict, 8 go to the first position twice, and 2 turn into a tie.
HUMAN = ["A"] * 10 + ["B"] * 10 + ["B"] * 8 + ["A"] * 2
A_FIRST = ["A"] * 10 + ["B"] * 10 + ["A"] * 8 + ["A"] * 2
B_FIRST = ["A"] * 10 + ["B"] * 10 + ["B"] * 8 + ["tie"] * 2


def spelled(values, a, b):
    return [{"A": a, "B": b}.get(value, value) for value in values]


def position(human=HUMAN, first=A_FIRST, second=B_FIRST, **keywords):
    data = {"j": first, "s": second} | ({"h": human} if human else {})
    return jc.report(data, human=human and "h", judge="j", swapped="s", **keywords).bias.position


def test_position_by_hand():
    found = position()
    assert (found.flips, found.pairs, found.favoured_seat) == (10, 30, "first")
    assert found.first_seat_wins.value == pytest.approx((20 + 16 + 3) / 60)
    assert found.agreement.value == pytest.approx(22 / 30)
    assert (found.surviving, found.surviving_agreement.value) == (20, 1)


@pytest.mark.parametrize(
    "given",
    [
        {"second": spelled(B_FIRST, "B", "A"), "verdicts_name": "Seat"},
        {"second": spelled(B_FIRST, "second", "first")},
        {"first": spelled(A_FIRST, "First", "Second"), "second": spelled(B_FIRST, "2nd", "1st")},
        {
            "human": spelled(HUMAN, "first", "second"),
            "first": spelled(A_FIRST, "first", "second"),
            "second": spelled(B_FIRST, "second", "first"),
        },
        {
            "human": spelled(HUMAN, "model_a", "model_b"),
            "first": spelled(A_FIRST, "first", "second"),
            "second": spelled(B_FIRST, "second", "first"),
        },
        {
            "human": spelled(HUMAN, 1, 2),
            "first": spelled(A_FIRST, 1, 2),
            "second": spelled(B_FIRST, 2, 1),
            "verdicts_name": "seat",
        },
    ],
)
def test_positions_are_turned_into_responses(given):
    assert position(**given) == position()


@pytest.mark.parametrize("first", [A_FIRST, spelled(A_FIRST, "first", "second")])
def test_position_needs_no_labels(first):
    found = position(None, first, spelled(B_FIRST, "second", "first"))
    assert (found.flips, found.pairs) == (10, 30)
    assert isinstance(found.agreement, Refusal)


def test_a_judge_that_always_picks_the_first_position():
    for human in (HUMAN, ["A"] * 30, None):
        found = position(human, ["first"] * 30, ["first"] * 30)
        assert (found.flip_rate.value, found.first_seat_wins.value) == (1, 1)


def test_swapped_verdicts_in_long_form_are_the_first_judges():
    data = {
        "id": [*range(30)] * 2,
        "name": ["one"] * 30 + ["two"] * 30,
        "j": A_FIRST * 2,
        "s": B_FIRST + A_FIRST,
    }
    result = jc.report(data, id="id", judge_name="name", judge="j", swapped="s")
    assert result.bias.position.flips == 10
    assert list(result.study.items.judges) == ["one", "two"]


def test_another_judges_swapped_verdicts_are_refused():
    data = {"x_a_first": A_FIRST, "x_b_first": B_FIRST, "y_a_first": A_FIRST, "y_b_first": B_FIRST}
    with pytest.raises(InputError, match='choose "y_b_first"'):
        jc.report(data, judge="y_a_first", swapped="x_b_first")


def wordy():
    """Half are good. The judge passes the good ones, and the longer half of the bad."""
    sizes = [900 + 10 * (n // 2) for n in range(80)]
    human = [n % 2 for n in range(80)]
    return {
        "h": human,
        "j": [int(good or size >= 1100) for good, size in zip(human, sizes, strict=True)],
        "chars": sizes,
        "typed": [f"{size:,}" for size in sizes],
        "response": ["é" * size for size in sizes],
        "prompt": ["x" * size for size in sizes],
        "model": ["ours" if size >= 1080 else "theirs" for size in sizes],
    }


def bias(data, **keywords):
    return jc.report(data, human="h", judge="j", sampling="random", **keywords).bias


def test_length_is_given_or_measured_but_never_the_prompts():
    found = bias(wordy(), length="chars").length
    assert found.flagged
    assert found.human_correlation.value == pytest.approx(0)
    assert bias(wordy(), text="response").length == found == bias(wordy(), length="typed").length
    assert bias(wordy(), text="prompt").length is None


@pytest.mark.parametrize(("long_good", "taste"), [(106, 0.05), (140, 0.08)])
def test_humans_are_said_to_prefer_length_only_where_they_clearly_do(long_good, taste):
    """Of 200 long responses, `long_good` are good, and as many of 200 short ones are bad."""
    rows = []
    for chars, good, lift in ((900, long_good, taste), (100, 200 - long_good, -taste)):
        for human, size, passing in (("pass", good, 0.7), ("fail", 200 - good, 0.3)):
            passed = round(size * (passing + lift))
            verdicts = ["pass"] * passed + ["fail"] * (size - passed)
            rows += [{"human": human, "judge": verdict, "chars": chars} for verdict in verdicts]
    result = jc.report(rows, human="human", judge="judge", length="chars")
    found, said = result.bias.length, result.to_markdown()
    assert found.quality_could_explain
    humans_lean = long_good == 140
    assert (found.human_correlation.low > 0) == humans_lean
    assert ("humans prefer them too" in said) == ("goes with quality" in said) == humans_lean


def test_unreadable_lengths_are_counted():
    data = wordy()
    data["chars"][:3] = ["long", -5, None]
    result = jc.report(data, human="h", judge="j", length="chars")
    assert result.bias.length.items == 77
    assert [(n.count, n.left_out) for n in result.rows.notes] == [(2, False)]


def test_length_can_explain_self_preference():
    without = bias(wordy(), system="model", judge_family="OURS").self_preference
    assert (without.own.passed, without.own.bad, without.others.passed) == (20, 22, 0)
    assert without.flagged
    found = bias(wordy(), system="model", judge_family="ours", length="chars").self_preference
    assert (found.length_could_explain, found.flagged) == (True, False)


def probed():
    """40 originals, half of them passed. Padding wins over 12 more; bullets change nothing."""
    verdicts = [1] * 20 + [0] * 20
    return {
        "id": [*range(40)] * 3,
        "probe": [None] * 20 + ["Original"] * 20 + ["padding"] * 40 + ["bullets"] * 40,
        "j": verdicts + [1] * 32 + [0] * 8 + verdicts,
        "h": [1, None] * 10 + [0, None] * 10 + [None] * 80,
    }


@pytest.mark.parametrize("joined", [False, True])
def test_probes_are_measured_and_change_no_other_figure(joined):
    data, keywords = probed(), {"human": "h", "judge": "j", "id": "id", "sampling": "random"}
    alone = jc.report({name: cells[:40] for name, cells in data.items()}, **keywords).to_dict()
    files = [data, {"id": data["id"][:40], "h": data.pop("h")[:40]}] if joined else data
    found = jc.report(files, probe="probe", **keywords).to_dict()
    probes, rows = found["bias"].pop("probes"), found.pop("rows")
    assert probes["padding"]["effect"]["value"] == pytest.approx(12 / 40)
    assert (probes["padding"]["flagged"], probes["bullets"]["flagged"]) == (True, False)
    assert (rows["left_out"], rows["labelled"], rows["unlabelled"]) == (80, 20, 20)
    for key in ("counts", "pass_rate", "judge_rate", "agreement", "bias"):
        assert found[key] == alone[key]


def test_probes_that_cannot_be_compared_are_counted():
    data = probed()
    data["id"][41], data["j"][43], data["h"][40] = 999, None, 0
    result = jc.report(data, human="h", judge="j", id="id", probe="probe")
    assert result.bias.probes["padding"].pairs == 37
    assert sorted(note.count for note in result.rows.notes) == [1, 1, 1, 77]


def test_the_middle_of_a_scale_and_unused_labels():
    data = {"h": [1, 2, 3, 4, 5] * 20, "j": [2, 3, 3, 3, 4] * 20}
    found = bias(data).leniency
    assert (found.clings_to_middle, found.flagged) == (True, False)
    assert found.spread.value == pytest.approx((0.4 / 2) ** 0.5)
    assert found.unused_labels == {"1": 20, "5": 20}


def test_a_chosen_mix_of_labels_says_nothing_of_leniency():
    data = {"h": [1, 0] * 20 + [None] * 40, "j": [1, 1, 1, 0] * 20}
    found = jc.report(data, human="h", judge="j", sampling="by-label").bias.leniency
    assert (found.gap.refused, found.flagged) == ("by_label", False)


@pytest.mark.parametrize("size", [1, 2, 11, 80])
@pytest.mark.parametrize("sampling", ["random", "by-verdict", "hand-picked"])
def test_any_size_gives_figures_or_refusals(size, sampling):
    data = {name: cells[-size:] + cells[:2] for name, cells in wordy().items()}
    data["h"][-1] = None
    keywords = {"system": "model", "judge_family": "ours", "length": "chars"}
    result = jc.report(data, human="h", judge="j", sampling=sampling, **keywords)
    found = json.loads(json.dumps(result.to_dict()["bias"], allow_nan=False))
    assert list(found) == ["length", "self_preference", "leniency"]
    assert result.section("bias").blocks


@pytest.mark.parametrize(
    ("keywords", "field"),
    [
        ({"length": "response"}, "length"),
        ({"length": ["chars", "typed", "h"]}, "length"),
        ({"swapped": "j"}, "swapped"),
        ({"verdicts_name": "order"}, "verdicts_name"),
        ({"probe": "model"}, "id"),
        ({"probe": "model", "id": "chars"}, "probe"),
        ({"judge_family": "ours"}, "judge_family"),
        ({"judge_family": "ours, gpt", "system": "model"}, "judge_family"),
    ],
)
def test_bad_input_names_its_keyword(keywords, field):
    with pytest.raises(InputError) as caught:
        bias(wordy(), **keywords)
    assert caught.value.field == field


def test_proposals():
    pair = ["A", "B"]
    columns = {"id": [1, 2], "human": pair, "judge": pair, "judge_swapped": pair}
    columns |= {"split": ["dev", "test"], "len_b": [1, 2], "len_a": [3, 4], "probe": ["", "x"]}
    roles = proposed_roles([read_columns(columns, "a")])
    assert (roles.judge, roles.swapped) == (("judge",), "judge_swapped")
    assert (roles.length, roles.split, roles.probe) == (("len_a", "len_b"), "split", "probe")


def test_look_alikes_are_not_proposed():
    columns = {"id": [1, 2], "judge": ["A", "B"], "swapped": [True, False], "probe": ["x", "y"]}
    columns |= {"prompt_length": [1, 2], "length": ["short", "long"]}
    roles = proposed_roles([read_columns(columns, "a")])
    assert (roles.swapped, roles.probe, roles.length) == (None, None, ())
