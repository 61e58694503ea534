"""Imported only by a program that uses scikit-learn."""

from sklearn import exceptions

from whowrote.data.errors import WhowroteError


class NotFittedError(WhowroteError, exceptions.NotFittedError):  # type: ignore[misc]
    pass
