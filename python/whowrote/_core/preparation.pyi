from typing import Any

from whowrote._core.text import Texts

def prepare(texts: Texts, keep_quotes: bool, only_quotes: bool, threads: int) -> dict[str, Any]: ...
