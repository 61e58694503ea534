"""The one exception that bad input raises."""


class WhowroteError(ValueError):
    """Bad input. The message names the place, the cause and the way out."""
