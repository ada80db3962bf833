"""A report whose labels are predicted, beside ppi_py on a predictor built with scikit-learn."""

from functools import cache, partial

import numpy as np
import pandas as pd

from bench.file_view import report_in_page
from bench.measure import cells, folder, python, side_by_side

SCRIPT = """
import sys
import numpy as np
import pandas as pd
from ppi_py import crossppi_mean_ci
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
rows = pd.read_csv(sys.argv[1])
known = rows.label.notna().to_numpy()
told = rows.verdict + " " + rows.topic + " " + rows.get("response", "")
x = TfidfVectorizer(ngram_range=(1, 2)).fit_transform(told)
seen, rest, y = x[known], x[~known], (rows.label[known] == "pass").to_numpy(float)
own, others = np.zeros(len(y)), []
for train, test in KFold(5, shuffle=True, random_state=0).split(y):
    model = LogisticRegression().fit(seen[train], y[train])
    own[test] = model.predict_proba(seen[test])[:, 1]
    others.append(model.predict_proba(rest)[:, 1])
print(crossppi_mean_ci(y, own, np.stack(others, axis=1), alpha=0.05))
"""
LABELS = 300
FILES = {"10,000 items with text": (10_000, 60), "1,000,000 rows without text": (1_000_000, 0)}


@cache
def file(size, words):
    """Made up. The judge passes the refusals, which are all on one topic and all fail."""
    rng = np.random.default_rng(0)
    topic = rng.integers(0, 12, size)
    good = (rng.random(size) < 0.85) & (topic > 1)
    passed = (good != (rng.random(size) < 0.05)) | (topic <= 1)
    table = pd.DataFrame({"id": np.arange(size), "topic": [f"topic{at}" for at in topic]})
    if words:
        texts = rng.zipf(1.3, (size, words)) % 20_000
        table["response"] = [" ".join(f"{word:x}s" for word in text) for text in texts.tolist()]
        table.loc[topic <= 1, "response"] = "Sorry, " + table.response
    table["verdict"] = np.where(passed, "pass", "fail")
    table["label"] = np.where(rng.permutation(size) < LABELS, np.where(good, "pass", "fail"), "")
    table.to_csv(path := folder() / f"predicted-{size}.csv", index=False)
    return path


def command(size, words):
    options = ["--judge=verdict", "--human=label", "--slice=topic", "--sampling=random"]
    options += ["--text", "response"] * bool(words)
    path = file(size, words)
    ours = python("-m", "judge_calibrator", "report", path, *options)
    times = side_by_side(ours, python("-c", SCRIPT, path), rounds=3)
    return cells(times[0], "pandas + scikit-learn + ppi_py", times[1])


def page(size, words):
    return cells(*side_by_side(lambda: report_in_page(file(size, words))[0], rounds=3))


ROWS = {
    f"{where}, predicting from {LABELS} labels, {name}": partial(timed, *kind)
    for where, timed in (("`report`", command), ("In the page", page))
    for name, kind in FILES.items()
}
