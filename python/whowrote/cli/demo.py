from pathlib import Path

from whowrote.cli.rank import rank
from whowrote.output.terminal import note

EXAMPLE = Path(__file__).parents[1] / "example"


def demo(*, report: Path | None = None) -> None:
    """Rank suspects in a small invented example.

    Args:
        report: Also write a case report, as one HTML file.
    """
    known, questioned = str(EXAMPLE / "known.csv"), str(EXAMPLE / "questioned.csv")
    note("An invented gardening forum: every comment is model-written, and no account is real.")
    note(f"Running: whowrote rank {known} {questioned} --group-by author --top 3")
    rank(known, questioned, group_by="author", top=3, report=report)
