"""`judge-calibrator sample`."""

from pathlib import Path
from typing import Any

from judge_calibrator.api.sample import Sample, sample
from judge_calibrator.cli.outputs import is_same_file
from judge_calibrator.errors import InputError

DESCRIPTION = """\
Draw items from a judged run for people to label. Writes a shuffled, blind
sheet and a small record of the design, and never overwrites a file.

example:
  judge-calibrator sample run.csv --judge verdict --text response --size 200
  (fill in the label column of to-label-1.csv)
  judge-calibrator report run.csv to-label-1.csv draw-1.json

a further batch, which builds on the labels so far:
  judge-calibrator sample run.csv to-label-1.csv draw-1.json --size 100"""


def run(files: list[Path], keywords: dict[str, Any], writing: dict[str, Any]) -> Sample:
    drawn = sample(files, **keywords)
    folder, output = Path(writing["folder"]), writing["output"]
    written = {
        folder / name: text
        for name, text in drawn.files().items()
        if writing["label_studio"] or "label-studio" not in name
    }
    if taken := [path for path in written if path.exists()]:
        raise InputError(f"{taken[0]} exists and may hold labels. Choose another folder.", "folder")
    if output and any(is_same_file(Path(output), path) for path in written):
        raise InputError(f"{output} is one of the draw's own files.", "output")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in written.items():
        path.write_bytes(text.encode())
    return drawn
