"""A watch's state, in SQLite. A batch is one transaction, so a kill loses all of it or none."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike, create_private
from whowrote.results.alerts import Alert, Alerts
from whowrote.watching.accounts import Account

APPLICATION_ID, FORMAT_VERSION = int.from_bytes(b"whoW"), 1
CACHE_KILOBYTES = 200_000  # A judgement: it bounds memory, whatever the number of accounts.
TABLES = (
    "model (digest TEXT)",
    "accounts (key INTEGER PRIMARY KEY, comments, characters, at_last_look, latest)",
    "seen (account INTEGER, comment INTEGER, PRIMARY KEY (account, comment)) WITHOUT ROWID",
    "alerts (number INTEGER PRIMARY KEY, id TEXT UNIQUE, account INTEGER, fields TEXT, delivered)",
)


class State:
    """Accounts and comments are known by hashes. Without a path, the file is temporary."""

    def __init__(self, path: PathLike | None, model_digest: str) -> None:
        self.place = "the temporary state" if path is None else os.fspath(path)
        if path is not None:
            create_private(path)
        with self._errors():
            # An absolute path is never taken for one of SQLite's special names.
            name = "" if path is None else os.path.abspath(path)  # noqa: PTH100
            self._database = sqlite3.connect(
                name, timeout=0, isolation_level=None, check_same_thread=False
            )
        try:
            self._open(model_digest)
        except BaseException:
            self.close()
            raise

    def _open(self, model_digest: str) -> None:
        run = self._database.execute
        with self._errors():
            # The lock is then held until the connection closes, or its process dies.
            run("PRAGMA locking_mode = EXCLUSIVE")
        with self.transaction():
            if self._value("SELECT count(*) FROM sqlite_master") == 0:
                run(f"PRAGMA application_id = {APPLICATION_ID}")
                run(f"PRAGMA user_version = {FORMAT_VERSION}")
                for table in TABLES:
                    run(f"CREATE TABLE {table}")
                run("CREATE INDEX undelivered ON alerts (number) WHERE NOT delivered")
                run("INSERT INTO model VALUES (?)", [model_digest])
            if self._value("PRAGMA application_id") != APPLICATION_ID:
                raise WhowroteError(f"{self.place}: not the state of a watch; name another file")
            if self._value("PRAGMA user_version") != FORMAT_VERSION:
                raise WhowroteError(f"{self.place}: a newer release wrote this; upgrade whowrote")
            if self._value("SELECT count(*) FROM model WHERE digest = ?", model_digest) == 0:
                raise WhowroteError(
                    f"{self.place}: this state was made with another model; "
                    "use that model, or name a new state file and replay the feed"
                )
        with self._errors():
            for setting in (
                "journal_mode = WAL",
                "synchronous = NORMAL",
                "secure_delete = ON",
                f"cache_size = -{CACHE_KILOBYTES}",
            ):
                run(f"PRAGMA {setting}")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            causes = {
                "SQLITE_BUSY": "another watch is using this state; stop it, or name another file",
                "SQLITE_NOTADB": "not the state of a watch; name another file",
            }
            cause = causes.get(
                getattr(error, "sqlite_errorname", ""), f"cannot keep the state: {error}"
            )
            raise WhowroteError(f"{self.place}: {cause}") from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._errors(), self._database:
            self._database.execute("BEGIN EXCLUSIVE")
            yield

    def _value(self, query: str, *arguments: object) -> int:
        return int(self._database.execute(query, arguments).fetchone()[0])

    def close(self) -> None:
        self._database.close()

    # What follows is called inside a transaction.

    def see(self, comments: list[tuple[int, int]]) -> list[bool]:
        """Records these pairs of an account and a comment, and says which are new."""
        insert = self._database.cursor().execute
        return [
            insert("INSERT OR IGNORE INTO seen VALUES (?, ?)", pair).rowcount > 0
            for pair in comments
        ]

    def load(self, keys: list[int]) -> dict[int, Account]:
        query = "SELECT accounts.* FROM json_each(?) JOIN accounts ON accounts.key = value"
        return {
            row[0]: Account(*row[1:]) for row in self._database.execute(query, [json.dumps(keys)])
        }

    def store(self, accounts: dict[int, Account]) -> None:
        rows = [(key, *accounts[key].row()) for key in sorted(accounts)]
        self._database.executemany("REPLACE INTO accounts VALUES (?, ?, ?, ?, ?)", rows)

    def account_count(self) -> int:
        return self._value("SELECT count(*) FROM accounts")

    def add_alert(self, account: int, alert: Alert) -> bool:
        """False if it was raised before."""
        values = alert.alert_id, account, json.dumps(vars(alert), default=str)
        return (
            self._database.execute(
                "INSERT OR IGNORE INTO alerts VALUES (NULL, ?, ?, ?, 0)", values
            ).rowcount
            > 0
        )

    def alerts(self, undelivered: bool = False) -> Alerts:
        query = f"SELECT fields FROM alerts {'WHERE NOT delivered' * undelivered} ORDER BY number"
        return Alerts(Alert(**json.loads(fields)) for (fields,) in self._database.execute(query))

    def mark_delivered(self, alerts: Alerts) -> None:
        self._database.executemany(
            "UPDATE alerts SET delivered = 1 WHERE id = ?", [[alert.alert_id] for alert in alerts]
        )

    def forget(self, key: int) -> bool:
        """Not inside a transaction, since the log that still holds the text must be emptied."""
        with self.transaction():
            for table in ("seen", "alerts"):
                self._database.execute(f"DELETE FROM {table} WHERE account = ?", [key])
            was_known = (
                self._database.execute("DELETE FROM accounts WHERE key = ?", [key]).rowcount > 0
            )
        with self._errors():
            self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return was_known
