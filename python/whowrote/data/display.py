"""How results show themselves in Python. A dataclass that takes this needs `repr=False`."""

from typing import Any


class Displayed:
    def to_frame(self) -> Any:
        """A pandas DataFrame, with the columns that the command line writes as CSV."""
        from whowrote.output.frames import to_frame

        return to_frame(self)

    def __repr__(self) -> str:
        from whowrote.output.frames import summary

        return f"<{summary(self)}>"

    def _repr_html_(self) -> str:
        from whowrote.output.frames import to_html

        return to_html(self)
