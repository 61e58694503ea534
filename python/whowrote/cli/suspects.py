"""The options that choose among a model's authors."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whowrote.attributor import Attributor
from whowrote.data.errors import WhowroteError
from whowrote.output.terminal import note
from whowrote.output.words import listed


def labels_by_name(model: Attributor) -> dict[str, Any]:
    """A model fitted in Python may have numbers for names."""
    return {str(label): label for label in model.classes_.tolist()}


@dataclass(frozen=True, kw_only=True)
class Suspects:
    suspects: Sequence[str] | None = None
    """Look for these known authors only. The others are then the population."""
    suspects_file: str | None = None
    """The same, from a list with a name on each line."""

    def among(self, labels: dict[str, Any], quietly: bool = False) -> list[Any] | None:
        """None stands for all."""
        if self == Suspects():
            return None
        on_file = self._listed(labels, quietly) if self.suspects_file else []
        names = [*(self.suspects or ()), *on_file]
        return [labels.get(name, name) for name in names]

    def _listed(self, labels: dict[str, Any], quietly: bool) -> list[str]:
        """A ban list may well hold people who wrote nothing here."""
        path = Path(self.suspects_file or "")
        try:
            lines = unicodedata.normalize("NFC", path.read_text("utf-8-sig")).splitlines()
        except UnicodeError:
            raise WhowroteError(f"{path}: not UTF-8 text; save it as that") from None
        names = list(filter(None, map(str.strip, lines)))
        absent = [name for name in names if name not in labels]
        if len(absent) == len(names):
            raise WhowroteError(
                f"{path}: no line is a known author's name; they are {listed(list(labels))}"
            )
        if absent and not quietly:
            note(f"{path}: no known text, so not looked for: {listed(absent)}.")
        return [name for name in names if name in labels]
