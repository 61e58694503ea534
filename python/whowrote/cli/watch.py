from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

from whowrote.cli import destinations, newcomers
from whowrote.cli.delivery import delivering
from whowrote.cli.fitting import Fitting, for_engine, warn
from whowrote.cli.questions import Batch, Questions
from whowrote.cli.reporting import ModelReporting
from whowrote.cli.suspects import Suspects, labels_by_name
from whowrote.corpus.destinations import check_destinations
from whowrote.corpus.options import ReadOptions
from whowrote.data import defaults
from whowrote.data.errors import WhowroteError
from whowrote.data.signature import is_model
from whowrote.output.alerts import summarise
from whowrote.output.terminal import note
from whowrote.output.writers import RowFormat


def watch(
    known: str,
    feed: str | None = None,
    /,
    *,
    false_alarm: float = defaults.FALSE_ALARM,
    state: Path | None = None,
    forget: tuple[str, ...] = (),
    group_by: str = "author",
    format: RowFormat | None = None,
    output: Path | None = None,
    suspects: Suspects = Suspects(),
    reporting: ModelReporting = ModelReporting(),
    fitting: Fitting = Fitting(),
    reading: ReadOptions = ReadOptions(),
) -> None:
    """Follow a feed, and raise an alert as soon as an account fits a suspect.

    Args:
        known: Texts with their authors, or a saved model.
        feed: Comments with their accounts, in order: a file, or - for standard input as it arrives.
            Without it, the accounts in KNOWN that began after a suspect's last comment.
        false_alarm: The share of other people's accounts that may ever be flagged.
        state: A file in which to carry on after a restart.
        forget: Erase this account from the state. May be repeated, and needs no feed.
        group_by: The feed's column of accounts.
        format: By default a table, or as the output's name suggests; JSON Lines in a pipeline.
        output: Write the alerts to this file. With --state, they are added to it.
    """
    looks_back = not (feed or state or is_model(known) or suspects == Suspects())
    if not (feed or looks_back or (state and (forget or reporting.report))):
        raise WhowroteError(
            "give a FEED (a file or -); or one export and its --suspects; "
            "or --state with --forget or --report"
        )
    if feed and feed != "-" and Path(feed).resolve() == Path(known).resolve():
        raise WhowroteError(f"{feed}: to search one export, name it once, and give --suspects")
    if state and not feed and not state.exists():
        raise WhowroteError(f"{state}: no such file")
    if forget and not state:
        raise WhowroteError("--forget needs the --state file to erase from")
    sources = [known, feed, fitting.population, reporting.known, suspects.suspects_file]
    sink = destinations.rows(format, output, sources, reporting.report)
    check_destinations(sources, output, reporting.report, state)
    questions = Questions(feed, None, for_engine(reading), group_by) if feed else None
    batches: Iterable[Batch] = questions.feed() if questions else ()
    if looks_back:
        corpus, batches = newcomers.split(known, for_engine(reading), suspects)
        model = fitting.fit_to(corpus, known, reading)
    else:
        model = fitting.model(known, reading)
    details = reporting.details(model, sources, reading)

    stop = None
    with model.watch(suspects.among(labels_by_name(model)), false_alarm, state) as watching:
        warn(model, watching.suspects)
        for account in forget:
            note(f"Forgot {account}." if watching.forget(account) else f"No account {account}.")
        if (
            questions and not state
        ):  # A feed that cannot be read must not cost the last run's output.
            batches = chain(list(islice(batches, 1)), batches)
        with (
            delivering(sink, watching, carries_on=state is not None) as delivery,
            sink.progress("Watched", "comments") as job,
        ):
            try:
                delivery.deliver(watching.update([], []))  # What a killed run left undelivered.
                for batch in batches:
                    delivery.deliver(watching.update(batch.texts, batch.groups or [], batch.ids))
                    job.done = watching.comments
            except (KeyboardInterrupt, WhowroteError) as caught:  # Ctrl-C is how a live feed ends.
                stop = caught
        summary = summarise(watching, delivery.count)
        if reporting.report:
            from whowrote.report.alerts import write_alerts

            details |= {"false_alarm": false_alarm, "summary": summary}
            write_alerts(reporting.report, model, watching.alerts, **details)
        for line in summary:
            note(line)
        if stop:
            raise stop
    if questions:
        questions.finish()
