from typing import Any

from whowrote._core.text import Texts

def build(known: Texts) -> dict[str, Any]: ...
