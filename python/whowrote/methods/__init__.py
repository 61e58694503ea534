"""The attribution methods, by name."""

from dataclasses import fields
from importlib import import_module
from typing import Any

from whowrote.data.errors import WhowroteError
from whowrote.methods.protocol import Method

METHODS = {
    "ngram": ("ngram", "Ngram"),
    "one-class": ("one_class", "OneClass"),
    "pairwise": ("pairwise", "Pairwise"),
}


def make_method(name: str, settings: dict[str, Any]) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        raise WhowroteError(f"no method named {name!r}; choose from {', '.join(METHODS)}")
    module, class_name = METHODS[name]
    method_class = getattr(import_module(f"whowrote.methods.{module}"), class_name)
    accepted = [field.name for field in fields(method_class)]
    for setting in settings:
        if setting not in accepted:
            raise WhowroteError(
                f"the {name} method has no setting {setting!r}; it has {', '.join(accepted)}"
            )
    method: Method = method_class(**settings)
    return method
