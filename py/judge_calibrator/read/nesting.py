"""What a table keeps of the lists and objects that its rows and columns came from."""

from collections.abc import Collection, Sequence

from judge_calibrator.frozen import frozen

WHOLE = "."
"""The path that takes a whole document as one row."""


@frozen
class Nesting:
    derived: Collection[str] = ()
    """Paths into lists, a document's fields around its list, the columns of `parents`, and an
    export's transcripts. A role may name them, but no search for copies, clusters or a tool's
    export looks at them."""
    inherited: Collection[str] = ()
    """The columns of a list's parents, which repeat in the row of each element."""
    parents: Sequence[str] = ()
    """The columns that say which record, and which element within it, a row belongs to."""
    wrapped: bool = False
    """Whether the file is one object around its rows, and so is their parent too."""

    def inherits(self, column: str) -> bool:
        """Whether it is a parent's column, or a path into one."""
        return any(f"{column}.".startswith(f"{name}.") for name in self.inherited)


FLAT = Nesting()
