"""Following a feed: evidence builds up account by account."""

import json
from types import TracebackType
from typing import Any, NamedTuple, Self

import numpy as np
import xxhash

from whowrote._core.text import Texts
from whowrote.data.columns import Column, as_list, encode, is_missing
from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike
from whowrote.data.preparation import prepare
from whowrote.data.queries import Queries, as_texts
from whowrote.evidence.looks import WINDOW
from whowrote.evidence.pipeline import Question
from whowrote.model import Model
from whowrote.results.alerts import Alert, Alerts
from whowrote.watching.accounts import Account, as_json, key_of
from whowrote.watching.state import State


class _Look(NamedTuple):
    account: int  # Its place among the batch's.
    texts: list[str]
    ids: list[str]
    comments: int
    characters: int


class Watch:
    """Use it in a `with` block, from one thread at a time."""

    def __init__(
        self,
        model: Model,
        suspects: Column | None,
        false_alarm: float,
        state: PathLike | None,
        threads: int,
    ) -> None:
        if model.calibration.watch is None:
            raise WhowroteError(f"this model cannot watch a feed: {model.calibration.problem}")
        labels, places = model.suspects(suspects)
        self.suspects, self.false_alarm = list(labels.tolist()), false_alarm
        self.comments = self.replayed = 0  # Since it was opened.
        self._model, self._watching, self._threads = model, model.calibration.watch, threads
        self._question = Question(
            false_alarm=false_alarm, suspects=places or tuple(range(len(labels))), watching=True
        )
        self._own_names = set(map(str, self.suspects))
        self._state = State(state, model.digest)
        self._handed_over = Alerts()

    def update(self, texts: Column, accounts: Column, ids: Column | None = None) -> Alerts:
        """The alerts that these comments raise, after any that a killed run did not deliver.

        A comment counts once. It is known by its id, or else by its account and text.
        """
        strings = self._bounded(as_texts(texts))
        labels, codes = encode(
            [accounts] if isinstance(accounts, str) else accounts, "accounts", len(strings)
        )
        names = labels.tolist()
        given = [None] * len(strings) if ids is None else as_list(ids, "ids", len(strings))
        given = [None if is_missing(value) or value == "" else value for value in given]
        with self._state.transaction():
            self._state.mark_delivered(self._handed_over)
            alerts = self._state.alerts(undelivered=True)
            keys = [key_of(str(name)) for name in names]
            looks = self._take_in(strings, codes.tolist(), keys, given)
            for look, alert in self._judge(looks, names):
                if self._state.add_alert(keys[look.account], alert):
                    alerts.append(alert)
        self._handed_over = Alerts(alerts)
        return alerts

    def acknowledge(self) -> None:
        """The last alerts are safe with the caller. The next `update`, or closing, says so too."""
        with self._state.transaction():
            self._state.mark_delivered(self._handed_over)
        self._handed_over = Alerts()

    def forget(self, account: Any) -> bool:
        """Erases an account's comments and alerts, and says whether it had any."""
        return self._state.forget(key_of(str(account)))

    @property
    def alerts(self) -> Alerts:
        """All that the state holds."""
        with self._state.transaction():
            return self._state.alerts()

    @property
    def accounts(self) -> int:
        """How many the state holds."""
        with self._state.transaction():
            return self._state.account_count()

    @property
    def expected_by_chance(self) -> float:
        """At most how many of those would be flagged if none were a suspect's."""
        return self.accounts * self.false_alarm

    def close(self) -> None:
        try:
            if self._handed_over:
                self.acknowledge()
        finally:
            self._state.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        if error is not None:  # The caller may not have dealt with them.
            self._handed_over = Alerts()
        self.close()

    def _bounded(self, texts: Texts) -> list[str]:
        """A long text is prepared before it is cut, so that no quotation loses its marks."""
        strings = texts.as_read()
        long = np.flatnonzero(texts.lengths() > WINDOW)
        prepared = prepare(texts.take(long), self._model.guards.keep_quotes).texts
        for row, text in zip(long.tolist(), prepared.as_read(), strict=True):
            strings[row] = text[:WINDOW]
        return strings

    def _take_in(
        self, texts: list[str], places: list[int], keys: list[int], ids: list[Any]
    ) -> list[_Look]:
        """Adds the new comments to their accounts, one by one, so that batches do not matter."""
        is_new = self._state.see(
            [
                (keys[place], key_of(text if own_id is None else f"\r{own_id}"))
                for text, place, own_id in zip(texts, places, ids, strict=True)
            ]
        )
        self.comments += len(texts)
        self.replayed += is_new.count(False)
        accounts, looks = self._state.load(keys), []
        for text, place, own_id, new in zip(texts, places, ids, is_new, strict=True):
            if new:
                account = accounts.get(keys[place]) or accounts.setdefault(keys[place], Account())
                if account.add(text, as_json(own_id)):
                    looks.append(
                        _Look(
                            place,
                            account.texts[:],
                            account.ids[:],
                            account.comments,
                            account.characters,
                        )
                    )
        self._state.store(accounts)
        return looks

    def _judge(self, looks: list[_Look], names: list[Any]) -> list[tuple[_Look, Alert]]:
        texts = Texts([text for look in looks for text in look.texts])
        starts = np.cumsum([0, *(len(look.texts) for look in looks)])
        found = self._model.pipeline.examine(
            Queries(texts, starts, np.arange(len(looks))), self._question, self._threads
        )
        threshold = self._watching.threshold(self.false_alarm, len(self.suspects))
        raised = []
        for row in np.flatnonzero(found["matched"]).tolist():
            look = looks[row]
            account, author = names[look.account], self.suspects[found.authors[row, 0]]
            needed = threshold + self._watching.surcharge(look.characters)
            if found["strength"][row] > needed and str(account) not in self._own_names:
                alert = Alert(
                    alert_id=xxhash.xxh3_64_hexdigest(
                        json.dumps([str(account), str(author)]).encode()
                    ),
                    account=account,
                    author=author,
                    log10_lr=float(found["log10_ratio"][row]),
                    texts=look.texts,
                    ids=list(map(json.loads, look.ids)),
                    comments=look.comments,
                    removed=int(found["removed"][row]),
                )
                raised.append((look, alert))
        return raised
