from itertools import chain, islice
from pathlib import Path

from whowrote.cli import destinations
from whowrote.cli.delivery import delivering
from whowrote.cli.fitting import Fitting, for_engine, warn
from whowrote.cli.questions import Questions
from whowrote.cli.reporting import ModelReporting
from whowrote.cli.suspects import Suspects
from whowrote.corpus.destinations import check_destinations
from whowrote.corpus.options import ReadOptions
from whowrote.data import defaults
from whowrote.data.errors import WhowroteError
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
        false_alarm: The share of other people's accounts that may ever be flagged.
        state: A file in which to carry on after a restart.
        forget: Erase this account from the state. May be repeated, and needs no feed.
        group_by: The feed's column of accounts.
        format: By default a table, or as the output's name suggests; JSON Lines in a pipeline.
        output: Write the alerts to this file. With --state, they are added to it.
    """
    if feed is None and not (state and (forget or reporting.report)):
        raise WhowroteError("give a FEED (a file or -), or --state with --forget or --report")
    if forget and not state:
        raise WhowroteError("--forget needs the --state file to erase from")
    if feed and feed != "-" and Path(feed).resolve() == Path(known).resolve():
        raise WhowroteError(
            f"{feed}: the feed must be later comments than the known texts; to search one export "
            f"for a writer's other accounts, use whowrote link {feed} --account NAME"
        )
    sources = [known, feed, fitting.population, reporting.known, suspects.suspects_file]
    sink = destinations.rows(format, output, sources, reporting.report)
    check_destinations(sources, output, reporting.report, state)
    questions = Questions(feed, None, for_engine(reading), group_by) if feed else None
    model = fitting.model(known, reading)
    details = reporting.details(sources, reading)

    batches, stop = questions.feed() if questions else iter(()), None
    with model.watch(suspects.among(model), false_alarm, state) as watching:
        warn(model, watching.suspects)
        for account in forget:
            note(f"Forgot {account}." if watching.forget(account) else f"No account {account}.")
        if state is None:  # A feed that cannot be read must not cost the last run's output.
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
