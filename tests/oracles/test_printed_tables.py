"""What pandas prints and saves comes back as the frame that it was."""

import random

import pandas as pd
import pytest

from reading import read, rows_of

WRITERS = {
    "to_string": lambda frame: frame.to_string(),
    "without the index": lambda frame: frame.to_string(index=False),
    "named index": lambda frame: frame.set_index("id").to_string(),
    "spaces": lambda frame: frame.to_csv(sep=" ", index=False),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_frame_with_blanks_and_spaces_in_its_cells(writer):
    labels = ["correct", "partly correct", "wrong", ""]
    for seed in range(25):
        rng, size = random.Random(seed), 10 + 3 * seed
        columns = {
            "id": [f"q{n}" for n in range(size)],
            rng.choice(["judge", "judge verdict", "gpt4_says"]): rng.choices(labels[:3], k=size),
            rng.choice(["h", "rater 1", "human_label"]): rng.choices(labels, k=size),
            "tokens": [str(rng.randrange(2000)) for _ in range(size)],
            "note": rng.choices(["short, but fine", "naïve", "a b", "ok"], k=size),
        }
        found = {
            name: cells
            for name, *cells in zip(
                *rows_of(read(WRITERS[writer](pd.DataFrame(columns)))), strict=True
            )
        }
        found.pop("column 1", None)
        assert found == columns, seed


@pytest.mark.parametrize("index", [True, False])
def test_two_levels_of_columns(index):
    names = pd.MultiIndex.from_product([["judge", "human"], ["tone", "facts"]])
    frame = pd.DataFrame([[1, 0, 1, 1], [0, 0, 1, 0], [1, 1, 0, 0]], columns=names)
    header, *rows = rows_of(read(frame.to_csv(index=index)))
    assert header[index:] == [" ".join(name) for name in names]
    assert [row[index:] for row in rows] == frame.astype(str).to_numpy().tolist()
