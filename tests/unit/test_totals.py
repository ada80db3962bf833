"""Rows that stand for many items: how counts are read, and what is asked. All data is made up."""

import json
import random

import pytest

import judge_calibrator as jc
from grouping import ITEM_LEVEL, differences, expanded, grouped
from viewing import View

ROLES = {"judge": "verdict", "human": "label", "sampling": "random"}
TABLE = "pass,pass,161\npass,fail,21\nfail,pass,2\nfail,fail,16\n"
RUN = "pass,,4700\nfail,,300\n"
HEAD = "verdict,label,n\n"
EXPECTED = jc.estimate(161, 21, 2, 16, 5000, 4700, sampling="random")


@pytest.fixture
def save(tmp_path):
    def saved(text, name="totals.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return saved


def labelled(**further):
    cells = [line.split(",") for line in TABLE.split()]
    rows = expanded([{"verdict": v, "label": h, "n": int(n)} for v, h, n in cells])
    return [row | {name: of(at) for name, of in further.items()} for at, row in enumerate(rows)]


def totals(passes=4700, fails=300, **further):
    return [{"verdict": v, "n": n, **further} for v, n in (("pass", passes), ("fail", fails))]


def test_a_confusion_table_gives_the_published_figures(save):
    found = jc.report(save(HEAD + TABLE + RUN), count="n", **ROLES)
    assert found.pass_rate.value == pytest.approx(0.8373, abs=5e-5)
    assert found.agreement.kappa.value == pytest.approx(0.5242, abs=5e-5)
    assert (found.rows.read, found.rows.labelled, found.rows.unlabelled) == (6, 200, 5000)
    assert found.disagreements.total == 23
    assert [row["items"] for row in found.disagreements.first] == ["21", "2"]


@pytest.mark.parametrize("written", ['"4,700"', "4 700", "4700.0", "4.7e3", "4'700"])
def test_counts_as_programs_write_them(save, written):
    found = jc.report(save(HEAD + TABLE + RUN.replace("4700", written)), count="n", **ROLES)
    assert found.counts == EXPECTED.counts


def test_points_mark_thousands_where_commas_mark_decimals(save):
    text = (HEAD + TABLE + RUN).replace(",", ";")
    found = jc.report(save(text.replace("4700", "4.700")), count="n", **ROLES)
    assert found.counts == EXPECTED.counts
    with pytest.raises(jc.InputError, match="separator is unclear"):
        jc.report(save(text.replace("4700", "5,000")), count="n", **ROLES)


@pytest.mark.parametrize("written", ["-1", "2.5", "many", "5.000", "inf", "1e13", "1e12"])
def test_what_is_no_count_is_an_error(save, written):
    with pytest.raises(jc.InputError, match=r"row 6 of totals.csv|add up to") as error:
        jc.report(save(HEAD + TABLE + RUN.replace("4700", written)), count="n", **ROLES)
    assert error.value.field == "count"


def test_a_decimal_type_is_not_taken_for_thousands(save):
    table, run = (text.replace("\n", ".000\n").replace(",", ";") for text in (TABLE, RUN))
    head = HEAD.replace(",", ";")
    assert jc.report(save(head + table + run), count="n", **ROLES).counts == EXPECTED.counts
    with pytest.raises(jc.InputError, match="separator is unclear"):
        jc.report(save(head + table), count="n", **ROLES)


def test_a_count_of_zero_is_left_out_with_its_values(save):
    found = jc.report(save(HEAD + TABLE + RUN + "odd,strange,0\n"), count="n", **ROLES)
    assert found.pass_rate == EXPECTED.pass_rate
    assert [(note.reason, note.row_numbers) for note in found.rows.notes] == [("count is 0", [8])]


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ("pass,,\n", "blank_counts"),
        ("pass,fail,\n", "blank_counts"),
        ("pass,,1,200\n", "lost_totals"),
    ],
)
def test_a_row_of_unknown_size_is_asked_about(save, row, code):
    file = save(HEAD + TABLE + row + RUN)
    asked = jc.report(file, count="n", **ROLES).pass_rate
    assert asked.refused == code
    assert jc.report(file, count="n", **ROLES, **asked.answers[0]).pass_rate.low
    assert jc.gate(file, count="n", **ROLES, min_pass_rate=0.5).outcome == "inconclusive"


def test_the_largest_counts_give_the_calculators_figures_in_every_section():
    cells = [6 * 10**10, 9 * 10**9, 4 * 10**9, 27 * 10**9, 621 * 10**9, 279 * 10**9]
    said = [(5, 5), (4, 2), (2, 4), (1, 1), (5, None), (1, None)]
    rows = [
        {"verdict": v, "other": 6 - v, "label": h, "second": h, "model": model, "n": n // 2}
        for (v, h), n in zip(said, cells, strict=True)
        for model in ("elm", "fir")
    ]
    roles = {"judge": ["verdict", "other"], "rater": ["label", "second"], "system": "model"}
    found = jc.report(rows, count="n", **roles, pass_from=4, sampling="random")
    assert found.counts.cells == tuple(cells[:4])
    assert found.rows.labelled + found.rows.unlabelled == 10**12
    assert found.pass_rate.value == pytest.approx(0.64)
    assert found.judge_pairs[0].only_a_right == 87 * 10**9
    assert found.threshold.judge_pass_from.refused == "grouped_rows"
    assert found.out_of_sample["verdict"].pass_rate.miss.refused == "grouped_rows"
    assert json.loads(found.record_json())["criteria"][""]["items"] == 10**12
    assert "100,000,000,000 items with a human label" in found.to_text()


@pytest.mark.parametrize(
    "name", ["n", "count", "cnt", "n_items", "count(1)", "f0_", "count(j.id)", "volume"]
)
def test_a_plain_count_is_asked_about(save, name):
    file = save(f"verdict,label,{name}\n{TABLE}{RUN}")
    asked = jc.report(file, **ROLES).pass_rate
    assert asked.refused == "count_column"
    assert jc.report(file, **ROLES, **asked.answers[0]).counts == EXPECTED.counts
    assert jc.report(file, **ROLES, **asked.answers[1]).counts.labels == 4


def test_a_count_is_found_in_daily_files_and_beside_criteria_in_columns():
    days = [labelled(), totals(), totals(4600, 400)]
    assert jc.report(days, overlap=False, **ROLES).pass_rate.refused == "count_column"
    criteria = {name: (f"judge_{name}", name) for name in ("tone", "facts")}
    found = jc.report(grouped(by_tone(1)), criteria=criteria, sampling="random")
    assert found.criteria["tone"].pass_rate.refused == "count_column"


def test_a_count_is_found_beneath_many_labelled_rows():
    rows = labelled(n=lambda at: 1) * 6 + totals()
    assert jc.report(rows, **ROLES).pass_rate.refused == "count_column"


@pytest.mark.parametrize(
    "further",
    [
        {"token_count": lambda at: 7 * at},
        {"n": lambda at: at + 1},
        {"count": lambda at: 2 + at % 7 * 3},
        {"id": lambda at: f"r{at}", "size": lambda at: 7 * at},
        {"id": lambda at: f"r{at}", "n": lambda at: 1 + at % 3},
        {"id": lambda at: f"r{at}", "n": lambda at: 2 + at * at % 11},
        {"case": lambda at: f"r{at}", "count": lambda at: 5},
        {"n": lambda at: 3 * at + 2},
        {
            "model": lambda at: at // 50,
            "form": lambda at: f"t{at % 50}",
            "n": lambda at: 9 + at % 7,
        },
    ],
)
def test_other_numbers_are_not_taken_for_counts(further):
    assert jc.report(labelled(**further), **ROLES).pass_rate.value == pytest.approx(0.815)


def test_totals_may_hold_the_labelled_items():
    files = [labelled(), totals(4882, 318)]
    with pytest.raises(jc.InputError) as asked:
        jc.report(files, count="n", **ROLES)
    holding, apart = (jc.report(files, count="n", **ROLES, **one) for one in asked.value.answers)
    assert (holding.counts, apart.counts.run) == (EXPECTED.counts, (5200, 4882))
    one_file = [row | {"label": row.get("label")} for file in files for row in file]
    assert jc.report(one_file, count="n", overlap=True, **ROLES).counts == EXPECTED.counts
    in_parts = [one_file[:-1], one_file[-1:]]
    assert jc.report(in_parts, count="n", overlap=True, **ROLES).counts == EXPECTED.counts
    assert jc.report([labelled(), totals(47 * 10**7, 3 * 10**7)], count="n", **ROLES).pass_rate.low
    with pytest.raises(jc.InputError, match="too few"):
        jc.report([labelled(), totals(4700, 10)], count="n", overlap=True, **ROLES)


def test_one_file_is_asked_about_where_counting_its_labels_twice_would_matter():
    fails_mostly = labelled()[-60:]
    with pytest.raises(jc.InputError, match="labelled items too") as asked:
        jc.report(fails_mostly + totals(900, 100), count="n", **ROLES)
    holding, apart = (
        jc.report(fails_mostly + totals(900, 100), count="n", **ROLES, **one).rows.unlabelled
        for one in asked.value.answers
    )
    assert (holding, apart) == (940, 1000)
    found = jc.report(labelled() + totals(), count="n", **ROLES)
    assert found.counts == EXPECTED.counts
    assert any("taken to exclude" in reading for reading in found.rows.readings)


@pytest.mark.parametrize(
    ("files", "role"),
    [
        ([labelled(day=lambda at: at % 2), totals()], "stratum"),
        ([labelled(), totals(day=0) + totals(900, 80, day=1)], "slice"),
    ],
)
def test_a_group_that_one_side_lacks_is_refused(files, role):
    with pytest.raises(jc.InputError, match=f"items have no {role}"):
        jc.report(files, count="n", overlap=True, **{role: "day"}, **ROLES)


def test_an_id_written_as_null_is_none():
    rows = labelled(id=str) + totals(id="\\N")
    assert jc.report(rows, count="n", **ROLES).pass_rate == EXPECTED.pass_rate


def test_the_same_totals_count_once_but_equal_rows_add_up(save):
    labels = save(HEAD + TABLE, "labels.csv")
    files = [
        labels,
        save("verdict,n\npass,4700\nfail,300\n"),
        save("verdict,n\nfail,300\npass,4700\n", "again.csv"),
    ]
    assert jc.report(files, count="n", overlap=False, **ROLES).counts == EXPECTED.counts
    by_day = save(HEAD + TABLE + "pass,,2350\nfail,,150\n" * 2)
    assert jc.report(by_day, count="n", **ROLES).counts == EXPECTED.counts


def test_days_whose_totals_are_equal_by_chance_add_up(save, tmp_path):
    (tmp_path / "days").mkdir()
    for day, fails in enumerate([2, 2, 2, 9, 2]):
        save(f"verdict,n\npass,{50 - fails}\nfail,{fails}\n", f"days/{day}.csv")
    found = jc.report([labelled(), tmp_path / "days"], count="n", overlap=False, **ROLES)
    assert found.counts.run == (250, 233)


def test_the_filter_says_how_many_items_it_drops():
    rows = labelled(model=lambda at: "elm") + totals(model="elm") + totals(90, 7, model="fir")
    (note,) = jc.report(rows, count="n", where="model=elm", **ROLES).rows.notes
    assert (note.count, note.items) == (2, 97)


def test_grouped_rows_with_an_id_are_asked_about():
    files = [labelled(), totals(id="g1") + totals(id="g1") + totals(id="g2")]
    keywords = {"count": "n", "overlap": False, **ROLES}
    asked = jc.report(files, **keywords).pass_rate
    assert asked.refused == "related_rows"
    assert asked.answers[0] == {"cluster": "id"}
    assert jc.report(files, **keywords, **asked.answers[1]).counts.run == (15_000, 14_100)


@pytest.mark.parametrize("role", ["id", "cluster"])
def test_clusters_that_the_totals_do_not_show_are_asked_about(role):
    files = [labelled(prompt=lambda at: f"p{at % 50}", reply=str), totals()]
    keywords = {"count": "n", "overlap": False, role: "prompt", **ROLES}
    asked = jc.report(files, **keywords).judge_rate
    assert asked.refused == "related_rows"
    assert jc.report(files, **keywords | asked.answers[0]).pass_rate == EXPECTED.pass_rate


def test_labels_that_go_together_are_noticed_in_grouped_rows():
    rows = grouped(labelled(customer_id=lambda at: f"c{at // 10}"))
    asked = jc.report(rows, count="n", **ROLES).pass_rate
    assert asked == jc.report(expanded(rows), **ROLES).pass_rate
    assert asked.refused == "related_rows"


def test_a_label_is_never_joined_to_a_total():
    judged = [{"id": f"g{at}", "verdict": "pass", "n": 50} for at in range(30)]
    with pytest.raises(jc.InputError, match="cannot be joined"):
        jc.report([judged, [{"id": "g1", "label": "pass"}]], count="n", id="id", **ROLES)


def test_raters_in_long_form_stand_beside_totals():
    rows = [row | {"who": who} for row in labelled(id=str) for who in ("first", "second")]
    keywords = {"count": "n", "id": "id", "rater_name": "who", "overlap": True, **ROLES}
    found = jc.report([rows, totals(4882, 318)], **keywords)
    assert (found.counts, found.raters.items) == (EXPECTED.counts, 200)


def test_totals_by_judge_are_refused():
    rows = [row | {"label": "pass", "id": None, "by": by} for by in "ab" for row in totals()]
    with pytest.raises(jc.InputError, match="Give each judge a column"):
        jc.report(rows, count="n", id="id", judge_name="by", **ROLES)


def test_length_takes_single_labels():
    rows = labelled(chars=lambda at: 100 + at % 9)
    single = jc.report([rows, totals()], count="n", overlap=False, length="chars", **ROLES)
    assert single.bias.length == jc.report(rows, length="chars", **ROLES).bias.length
    together = jc.report(grouped(rows), count="n", length="chars", **ROLES)
    assert together.bias.length.effect.refused == "grouped_rows"


def test_probes_take_single_items():
    rows = labelled(id=str, change=lambda at: None, n=lambda at: 1)
    probes = [
        row | {"label": None, "change": "padded", "n": 1 + at // 20}
        for at, row in enumerate(rows[:30])
    ]
    found = jc.report([*rows, *probes, *totals()], count="n", id="id", probe="change", **ROLES)
    assert (found.bias.probes["padded"].pairs, found.counts) == (20, EXPECTED.counts)
    assert any("stands for several items" in note.reason for note in found.rows.notes)


@pytest.mark.filterwarnings("error")
def test_billions_of_unscored_items_widen_the_interval():
    run = [*totals(47 * 10**9, 3 * 10**9), {"verdict": None, "n": 50 * 10**9}]
    found = jc.report([labelled(), run], count="n", confirm="subtotals", **ROLES).pass_rate
    assert (found.low, found.high) == pytest.approx((0.786 / 2, 0.876 / 2 + 0.5), abs=0.002)


def test_values_are_weighed_by_their_items(save):
    rows = "".join(f"{row['verdict']},{row['label']},1\n" for row in labelled())
    gaps = save(HEAD + rows + RUN.replace(",,", ",N/A,"))
    assert jc.report(gaps, count="n", **ROLES).counts == EXPECTED.counts
    filled = save(HEAD + rows + "pass,fail,4700000000\nfail,fail,300000000\n")
    asked = jc.report(filled, count="n", **ROLES).pass_rate
    assert asked.refused == "placeholder"
    assert "5,000,000,037 of 5,000,000,200 labels" in asked.reason


def test_labels_from_one_topic_are_no_random_draw():
    run = totals(47 * 10**8, 3 * 10**8, topic="law") + totals(47 * 10**8, 3 * 10**8, topic="tax")
    found = jc.report([labelled(topic=lambda at: "law"), run], count="n", **ROLES).pass_rate
    assert found.refused == "not_uniform"
    assert '100.0% of the labelled items have "law" under "topic", but 50.0%' in found.reason


def by_tone(seed):
    """Drawn by the verdict on tone, which says much of the facts."""
    draw, rows = random.Random(seed), []
    for _ in range(2000):
        tone = draw.random() < 0.8
        facts = tone != (draw.random() < 0.1)
        said = {"judge_tone": tone, "judge_facts": facts != (draw.random() < 0.3)}
        is_drawn = draw.random() < (0.05 if tone else 0.4)
        labels = {"tone": tone, "facts": facts} if is_drawn else {"tone": None, "facts": None}
        rows.append({k: {True: "pass", False: "fail"}.get(v) for k, v in (said | labels).items()})
    return rows


def in_long_form(rows, name):
    return [
        {"criterion": name, "verdict": row[f"judge_{name}"], "label": row[name]} for row in rows
    ]


def test_criteria_in_columns_keep_their_items_together():
    rows, criteria = by_tone(1), {name: (f"judge_{name}", name) for name in ("tone", "facts")}
    keywords = {"criteria": criteria, "sampling": "by-verdict"}
    run = grouped([{name: row[name] for name in ("judge_tone", "judge_facts")} for row in rows])
    labels = [row for row in rows if row["tone"]]
    found = jc.report([labels, run], count="n", overlap=True, **keywords)
    assert found.outcomes["all_pass"].overall.low < 0.72 < found.outcomes["all_pass"].overall.high
    assert not list(differences(found.to_dict(), jc.report(rows, **keywords).to_dict(), ITEM_LEVEL))


@pytest.mark.parametrize("form", ["shuffled", "sorted", "numbered", "grouped"])
def test_a_draw_by_another_criterion_is_asked_about_unless_the_items_can_be_matched(form):
    rows, keywords = by_tone(2), ROLES | {"criterion": "criterion", "sampling": "by-verdict"}
    tone, facts = in_long_form(rows, "tone"), in_long_form(rows, "facts")
    matched = jc.report(tone + facts, **keywords).criteria["facts"].pass_rate
    assert matched.low < 0.74 < matched.high
    random.Random(3).shuffle(facts)
    if form == "sorted":
        tone, facts = (sorted(some, key=lambda row: not row["label"]) for some in (tone, facts))
    data = tone + facts
    if form == "numbered":
        data, keywords["id"] = [row | {"id": at} for at, row in enumerate(data)], "id"
    elif form == "grouped":
        data, keywords["count"] = grouped(data), "n"
    asked = jc.report(data, **keywords).criteria["facts"].pass_rate
    assert asked.refused == "unmatched_criteria"
    assert jc.report(data, **keywords, **asked.answers[-1]).criteria["tone"].pass_rate.low


def test_a_draw_by_a_criterion_that_the_filter_drops_is_asked_about():
    rows = [row | {"lang": "en" if at % 4 else "fr"} for at, row in enumerate(by_tone(2))]
    data = in_long_form(rows, "tone") + in_long_form(rows, "facts")
    keywords = ROLES | {"criterion": "criterion", "sampling": "by-verdict"}
    asked = jc.report(data, where="criterion=tone", **keywords).pass_rate
    assert asked.refused == "unmatched_criteria"
    found = jc.report(data, where="criterion=tone", **keywords, **asked.answers[0]).pass_rate
    assert found.low < 0.8 < found.high
    criteria = {name: (f"judge_{name}", name) for name in ("tone", "facts")}
    wide = jc.report(rows, criteria=criteria, where="lang=en", sampling="by-verdict")
    assert wide.criteria["facts"].pass_rate.low < 0.74 < wide.criteria["facts"].pass_rate.high


def test_a_draw_by_another_criterion_is_followed_where_some_items_lack_it():
    rows = by_tone(2)
    tone, facts = (
        [row | {"id": at} for at, row in enumerate(in_long_form(rows, name))]
        for name in ("tone", "facts")
    )
    keywords = ROLES | {"criterion": "criterion", "id": "id", "sampling": "by-verdict"}
    found = jc.report(tone + facts[:-7][::-1], **keywords).criteria["facts"].pass_rate
    assert found.low < 0.74 < found.high


def test_a_record_of_rows_serves_a_run_of_totals(save):
    record = save(
        jc.report(
            labelled() + [{"verdict": "pass"}] * 940 + [{"verdict": "fail"}] * 60, **ROLES
        ).record_json(),
        "record.json",
    )
    keywords = {"judge": "verdict", "count": "n", "min_kappa": 0.3}
    assert jc.gate([totals(47 * 10**8, 3 * 10**8), record], **keywords).outcome == "pass"
    drifted = totals(30 * 10**8, 20 * 10**8)
    assert jc.gate([drifted, record], **keywords).outcome != "pass"
    assert not jc.history(
        [totals(47 * 10**8, 3 * 10**8), record], judge="verdict", count="n"
    ).expired
    assert jc.history([drifted, record], judge="verdict", count="n").expired


@pytest.mark.parametrize("name", ["n", "volume"])
def test_nothing_is_drawn_from_totals(save, name):
    with pytest.raises(jc.InputError, match="no items to draw"):
        jc.sample(save(f"verdict,{name}\npass,4700\nfail,300\n"), judge="verdict", size=2)


def test_the_page_asks_then_reports_and_plans(tmp_path):
    view = View("files", tmp_path).add("totals.csv", HEAD + TABLE + RUN).enter(sampling="random")
    assert "83.7%" not in view.html
    assert "83.7%" in view.press("counts the items").html
    assert "no items to draw" in view.go("label").html
    assert "200 labels among 5,200 items" in view.go("plan").enter(start="files").html
