"""The alerts in a state, and whether each has reached the caller."""

import json
from typing import Any

import xxhash

from whowrote._core.watching import key_of
from whowrote.results.alerts import Alert, Alerts
from whowrote.watching.database import Database


def alert_id(account: Any, author: Any) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps([str(account), str(author)]).encode())


class AlertLog:
    """To be used inside a transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def has(self, account: Any, author: Any) -> bool:
        query = "SELECT count(*) FROM alerts WHERE id = ?"
        return self._database.value(query, alert_id(account, author)) > 0

    def add(self, alert: Alert) -> None:
        keys = key_of(str(alert.account)), key_of(str(alert.author))
        self._database.run(
            "INSERT INTO alerts VALUES (NULL, ?, ?, ?, ?, 0)",
            [alert.alert_id, *keys, json.dumps(vars(alert), default=str)],
        )

    def all(self) -> Alerts:
        return self._select("ORDER BY number")

    def undelivered(self) -> Alerts:
        return self._select("WHERE NOT delivered ORDER BY number")

    def latest_for(self, author: Any, most: int) -> Alerts:
        return self._select(
            "WHERE suspect = ? ORDER BY number DESC LIMIT ?", key_of(str(author)), most
        )

    def _select(self, clauses: str, *arguments: int) -> Alerts:
        rows = self._database.run(f"SELECT fields FROM alerts {clauses}", arguments)
        return Alerts(Alert(**json.loads(fields)) for (fields,) in rows)

    def mark_delivered(self, alerts: Alerts) -> None:
        for alert in alerts:
            self._database.run("UPDATE alerts SET delivered = 1 WHERE id = ?", [alert.alert_id])

    def forget(self, account: Any) -> None:
        self._database.run("DELETE FROM alerts WHERE account = ?", [key_of(str(account))])
