"""Made-up runs in memory, with the keywords of the draws that a release made from them."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal

import numpy as np

_ROWS = range(12)
_VERDICTS = ["pass", "pass", "fail"] * 4
_CELLS = {
    "zoned": [datetime(2024, 1, 2, n, tzinfo=timezone(timedelta(hours=2))) for n in _ROWS],
    "fine": np.array([n * 10**9 + 1 for n in _ROWS], "datetime64[ns]"),
    "decimal": [Decimal(f"{n}.50") for n in _ROWS],
    "bytes": [bytes([200, 65 + n]) for n in _ROWS],
    "dict": [{"question": f"q{n}"} for n in _ROWS],
    "list": [[f"q{n}", None] for n in _ROWS],
}
_JUDGE = {"source_type": "LLM_JUDGE", "source_id": "elm"}
_TRACES = {
    "trace_id": [f"t{n}" for n in _ROWS],
    "request": _CELLS["dict"],
    "response": _CELLS["list"],
    "assessments": [
        [{"assessment_name": "correct", "source": _JUDGE, "feedback": {"value": verdict}}]
        for verdict in _VERDICTS
    ],
}
RUNS = {
    **{
        kind: ({"key": cells, "verdict": _VERDICTS}, {"judge": "verdict", "id": "key"})
        for kind, cells in _CELLS.items()
    },
    "records": (
        [{"key": np.array([n, 0]), "verdict": _VERDICTS[n]} for n in _ROWS],
        {"judge": "verdict", "show": "key"},
    ),
    "traces": (_TRACES, {}),
}
