"""The gate on tools' exports. All made up."""

import json

import judge_calibrator as jc
from exporting import HEADER, check, promptfoo, report, result_of, sample


def saved(path, result):
    path.write_text(result.record_json())
    return path


def test_a_run_that_stopped_passes_only_once_confirmed(tmp_path):
    samples = [sample(f"s{n}", 1, {"value": "C"}) for n in range(200)]
    about = HEADER["eval"] | {"dataset": {"samples": 500}}
    stopped = report(
        HEADER | {"status": "error", "eval": about, "samples": samples}, judge="model_graded_fact"
    )
    assert "stopped after 200 of 500" in " ".join(
        stopped.to_text().split("How the rows")[0].split()
    )
    for given in (stopped, saved(tmp_path / "stopped.json", stopped)):
        verdict = jc.gate(given, min_decided=0.9)
        assert (verdict.exit_code, verdict.questions[0].refused) == (3, "partial_run")
        assert jc.gate(given, min_decided=0.9, **verdict.questions[0].answers[0]).passed


def test_a_record_of_one_lone_criterion_does_not_vouch_for_another(tmp_path):
    def export(metric, labelled):
        results = []
        for n in range(300):
            rubric = {"type": "llm-rubric", "value": "Is fine", "metric": metric}
            result = result_of(n, n, check(n % 4 > 0, assertion=rubric))
            result["vars"] |= {"human": ("pass" if n % 4 else "fail")} if labelled else {}
            results.append(result)
        return report(promptfoo(*results))

    record = saved(tmp_path / "tone.json", export("tone", True))
    assert json.loads(record.read_text())["lone_criterion"] == "tone"
    assert jc.gate([export("tone", False), record], min_kappa=0.6).passed
    other = jc.gate([export("facts", False), record], min_kappa=0.6)
    assert (other.outcome, other.rules[0].figure.refused) == ("inconclusive", "other_criterion")
