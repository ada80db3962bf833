"""The items as raters read them. The last few are kept, and the next is made ahead."""

from collections.abc import Callable
from functools import lru_cache
from weakref import WeakKeyDictionary, proxy

from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import SIDES, Run
from judge_calibrator.render.markup import Markup

_ITEMS_FOR_PROMPTS = 5
_KEPT = 6
_readers: WeakKeyDictionary[Run, tuple[DrawRecord, Callable[[str], Markup]]] = WeakKeyDictionary()
"""They go with their run, when its file is closed."""


def reading(run: Run, record: DrawRecord, item: str) -> Markup:
    if run not in _readers or _readers[run][0] is not record:
        _readers[run] = record, _reader(proxy(run), record)
    return _readers[run][1](item)


def _reader(run: Run, record: DrawRecord) -> Callable[[str], Markup]:
    from judge_calibrator.document.reading import repeated_prompts
    from judge_calibrator.render.item import item

    first = run.to_read(record, record.batches[0].names[:_ITEMS_FOR_PROMPTS])
    common = repeated_prompts(text for texts in first.values() for text in texts)

    @lru_cache(maxsize=_KEPT)
    def read(name: str) -> Markup:
        cells = {heading: text for heading, (text,) in run.to_read(record, [name]).items()}
        return item(cells, pair=SIDES if run.pair else None, common=common)

    return read
