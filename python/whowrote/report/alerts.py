"""The case report of `watch`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from whowrote.attributor import Attributor
from whowrote.data import defaults
from whowrote.data.corpus import Corpus
from whowrote.data.files import PathLike
from whowrote.data.progress import steps
from whowrote.report.case import about
from whowrote.report.page import Heading, write_page
from whowrote.report.sections import Section
from whowrote.results.alerts import Alert

MOST_ALERTS = 100  # A judgement: more than a moderator reads at a sitting.


def write_alerts(
    path: PathLike,
    model: Attributor,
    alerts: Sequence[Alert],
    *,
    false_alarm: float = defaults.FALSE_ALARM,
    summary: Sequence[str] = (),
    known: Corpus | None = None,
    **heading: Unpack[Heading],
) -> None:
    """Report on alerts that `model.watch(false_alarm=false_alarm)` raised."""
    shown = sorted(alerts, key=lambda alert: -alert.log10_lr)[:MOST_ALERTS]
    cases: list[Section] = []
    for alert in steps(shown, "Explaining"):
        found = replace(model.verify(alert.texts, alert.author), log10_lr=alert.log10_lr)
        section = Section.of(found, 0, alert.account, len(alert.texts))
        cases.append(replace(section.explain(model, alert.texts, known), row=len(cases)))
    write_page(
        path,
        "alerts.html",
        heading,
        cases=cases,
        total=len(alerts),
        alerts=shown,
        false_alarm=false_alarm,
        summary=summary,
        **about(model, [text for alert in alerts for text in alert.texts], known),
    )
