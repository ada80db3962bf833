"""The output formats that every result offers."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from judge_calibrator.document.blocks import Document
from judge_calibrator.figures import brief, to_plain
from judge_calibrator.render import html
from judge_calibrator.render.markdown import markdown
from judge_calibrator.render.text import text

FORMAT_VERSION = 1


class Presentable(ABC):
    _IN_BRIEF: ClassVar[Sequence[str]]
    """The attributes that its repr shows."""

    @abstractmethod
    def document(self) -> Document:
        """The result in blocks, from which every format but JSON follows."""

    def to_dict(self) -> dict[str, Any]:
        """The same as `--format json`."""
        return {"format_version": FORMAT_VERSION, **to_plain(self)}

    def to_json(self) -> str:
        """`to_dict` as text."""
        return json.dumps(self.to_dict(), indent=2, allow_nan=False) + "\n"

    def to_text(self) -> str:
        """Sentences and tables, as `print` shows them."""
        return text(self.document())

    def to_markdown(self) -> str:
        """The same, for a pull request or a job summary."""
        return markdown(self.document())

    def to_html(self) -> str:
        """A self-contained file."""
        return str(html.standalone(self.document()))

    def __repr__(self) -> str:
        return brief(self, self._IN_BRIEF)

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return str(html.notebook(self.document()))
