"""The state's file: SQLite, held by one watch at a time, and for its owner alone."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from whowrote.data.errors import WhowroteError
from whowrote.data.files import OWNER_ONLY, PathLike, create_private

APPLICATION_ID, FORMAT_VERSION = int.from_bytes(b"whoW"), 1
SCHEMA = (
    "TABLE model (digest TEXT)",
    "TABLE accounts (key INTEGER PRIMARY KEY, history BLOB)",
    "TABLE journal (number INTEGER PRIMARY KEY, question INTEGER, batch BLOB)",
    "TABLE alerts (number INTEGER PRIMARY KEY, id TEXT UNIQUE, account INTEGER, suspect INTEGER, "
    "fields TEXT, delivered INTEGER)",
    "INDEX undelivered ON alerts (number) WHERE NOT delivered",
    "INDEX by_suspect ON alerts (suspect)",
)
SETTINGS = (
    "journal_mode = WAL",
    "synchronous = NORMAL",  # A kill loses nothing. A power cut may lose the last few batches.
    "secure_delete = ON",
    "cache_size = -32000",  # Kilobytes. A judgement.
)
NOT_A_STATE = "not the state of a watch; name another file"
CAUSES = {
    "SQLITE_BUSY": "another watch is using this state; stop it, or name another file",
    "SQLITE_NOTADB": NOT_A_STATE,
    "SQLITE_CORRUPT": "the state is damaged; name a new file, and replay the feed",
}


class Database:
    """Without a path, the file is temporary."""

    def __init__(self, path: PathLike | None, model_digest: str) -> None:
        self.place = "the temporary state" if path is None else os.fspath(path)
        self.is_open, self._turn = True, threading.RLock()
        if path is not None:
            create_private(path)
        with self._errors():
            # An absolute path is never taken for one of SQLite's special names.
            name = "" if path is None else Path(path).absolute()
            self._connection = sqlite3.connect(
                name, timeout=0, isolation_level=None, check_same_thread=False
            )
        self.run, self.run_many = self._connection.execute, self._connection.executemany
        try:
            self._open(path, model_digest)
        except BaseException:
            self.close()
            raise

    def _open(self, path: PathLike | None, model_digest: str) -> None:
        with self._errors():
            # The lock is then held until the connection closes, or its process dies.
            self.run("PRAGMA locking_mode = EXCLUSIVE")
            # Of the sizes timed, a good one for both large batches and single comments.
            self.run("PRAGMA page_size = 8192")
        with self.transaction():
            if self.value("SELECT count(*) FROM sqlite_master") == 0:
                self._create(path, model_digest)
            if self.value("PRAGMA application_id") != APPLICATION_ID:
                raise WhowroteError(f"{self.place}: {NOT_A_STATE}")
            if self.value("PRAGMA user_version") != FORMAT_VERSION:
                raise WhowroteError(f"{self.place}: a newer release wrote this; upgrade whowrote")
            if self.value("SELECT count(*) FROM model WHERE digest = ?", model_digest) == 0:
                raise WhowroteError(
                    f"{self.place}: this state was made with another model; "
                    "use that model, or name a new state file and replay the feed"
                )
        with self._errors():
            for setting in SETTINGS:
                self.run(f"PRAGMA {setting}")

    def _create(self, path: PathLike | None, model_digest: str) -> None:
        if path is not None and Path(path).is_file():
            Path(path).chmod(OWNER_ONLY)  # An empty file may have been there already.
        self.run(f"PRAGMA application_id = {APPLICATION_ID}")
        self.run(f"PRAGMA user_version = {FORMAT_VERSION}")
        for part in SCHEMA:
            self.run(f"CREATE {part}")
        self.run("INSERT INTO model VALUES (?)", [model_digest])

    @contextmanager
    def _errors(self) -> Iterator[None]:
        if not self.is_open:
            raise WhowroteError("this watch is closed")
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = CAUSES.get(getattr(error, "sqlite_errorname", ""))
            raise WhowroteError(
                f"{self.place}: {cause or f'cannot keep the state: {error}'}"
            ) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._turn, self._errors(), self._connection:
            self.run("BEGIN EXCLUSIVE")
            yield

    def value(self, query: str, *arguments: object) -> int:
        return int(self.run(query, arguments).fetchone()[0])

    def empty_log(self) -> None:
        """SQLite's log still holds what has been deleted. Not inside a transaction."""
        with self._turn, self._errors():
            self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._turn:
            self.is_open = False
            self._connection.close()
