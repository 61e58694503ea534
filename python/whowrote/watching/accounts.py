"""The accounts of a feed: in memory, in a journal of batches, and saved one to a row.

Writing every account that a batch touches would cost more than judging it. So a batch is only
added to the journal, and now and then the accounts are saved and the journal is emptied.
"""

import json
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whowrote._core.watching import Batch, Ledger, key_of
from whowrote.data.queries import Queries
from whowrote.evidence import looks
from whowrote.watching.database import Database

# Judgements. Accounts are saved once they take so much memory, or the journal is so many times
# their size, which bounds both the text in the file and the time to start after a kill.
MOST_MEMORY, JOURNAL_FACTOR = 200 << 20, 2
MEMORY_PER_ACCOUNT = 200  # In bytes, beyond what is saved.


class Intake(NamedTuple):
    looks: NDArray[np.void]  # Each one's row, and its account's comments and characters so far.
    replayed: int


class Comments(NamedTuple):
    texts: list[str]
    ids: list[Any]


class Accounts:
    """To be made, and used, inside a transaction. If that fails, it must be made again."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._clear()
        for question, saved in database.run("SELECT question, batch FROM journal ORDER BY number"):
            self.add(Batch.restore(saved), question)
            self._journal_bytes += len(saved)

    def _clear(self) -> None:
        self._ledger = Ledger(looks.GROWTH, looks.WINDOW, looks.MOST_TEXTS)
        self._journal_bytes = 0
        self._any_saved = self._database.value("SELECT EXISTS (SELECT * FROM accounts)")

    def __len__(self) -> int:
        return self._database.value("SELECT count(*) FROM accounts") + self._ledger.new_accounts

    def add(self, batch: Batch, question: int) -> Intake:
        """An account that was last looked at for another `question` is looked at again."""
        if self._any_saved:
            self._restore(self._ledger.absent(batch))
        return Intake(**self._ledger.add(batch, question))

    def _restore(self, keys: list[int]) -> None:
        query = "SELECT accounts.* FROM json_each(?) JOIN accounts ON accounts.key = value"
        for key, saved in self._database.run(query, [json.dumps(keys)]) if keys else ():
            self._ledger.restore(key, saved)

    def seen_by(self, rows: NDArray[np.int64]) -> Queries:
        """The looks after these rows of the last batch."""
        return Queries(**self._ledger.seen_by(rows), ids=rows)

    def latest(self, account: Any, row: int) -> Comments:
        """Any account's latest comments, as they were just after a row of the last batch."""
        key = key_of(str(account))
        if self._any_saved and not self._ledger.holds(key):
            self._restore([key])
        return Comments(**self._ledger.latest_at(row, key))

    def keep(self, batch: Batch, question: int) -> None:
        """Makes the last batch outlast a kill."""
        saved, ledger = batch.saved(), self._ledger
        self._journal_bytes += len(saved)
        if self._journal_bytes > JOURNAL_FACTOR * ledger.saved_bytes:
            self.save()
        else:
            self._database.run("INSERT INTO journal VALUES (NULL, ?, ?)", [question, saved])

    def limit_memory(self) -> None:
        if self._ledger.saved_bytes + MEMORY_PER_ACCOUNT * self._ledger.accounts > MOST_MEMORY:
            self.save()

    def save(self) -> None:
        self._database.run("DELETE FROM journal")
        saved = self._ledger.saved
        rows = ((key, saved(key)) for key in self._ledger.changed())
        self._database.run_many("REPLACE INTO accounts VALUES (?, ?)", rows)
        self._clear()

    def forget(self, account: Any) -> bool:
        self.save()
        erased = self._database.run("DELETE FROM accounts WHERE key = ?", [key_of(str(account))])
        return erased.rowcount > 0
