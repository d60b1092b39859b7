"""The SQLite file that holds the snapshots. Unlike the index it is never rebuilt, pruned or replaced."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ctxgit.errors import CtxError
from ctxgit.git.authored import AuthoredCommit, Entry, Step
from ctxgit.git.repo import Repo
from ctxgit.snapshots import store_path
from ctxgit.snapshots.records import (
    Change,
    CommitMark,
    FileChange,
    Findings,
    Keep,
    Notes,
    Refactor,
    Sides,
    Site,
    Snapshot,
    Todo,
)

FORMAT = 1

_TABLES = (
    "refactors (id TEXT PRIMARY KEY, record TEXT NOT NULL, earlier TEXT NOT NULL)",
    """snapshots (id INTEGER PRIMARY KEY, refactor TEXT NOT NULL, record TEXT NOT NULL, files TEXT NOT NULL,
        findings TEXT)""",
    "contents (key TEXT PRIMARY KEY, data BLOB NOT NULL)",
)
_LOCK_WAIT_SECONDS = 120


class StoreError(CtxError):
    """The snapshots can't be read or written."""


class Unwritable(StoreError):
    """The disk refused, and nothing is wrong with what is stored."""


class Store:
    def __init__(self, repo: Repo, *, create: bool = False) -> None:
        self._path = store_path(repo)
        with self._errors():
            if create:
                os.makedirs(os.path.dirname(self._path), mode=0o700, exist_ok=True)
            source = self._path if create or os.path.exists(self._path) else ":memory:"
            self._db = sqlite3.connect(source, timeout=_LOCK_WAIT_SECONDS, isolation_level=None)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        """Left as they are, these would pass for damage to the index."""
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            raise Unwritable(
                f"can't use {self._path}: {error}; check the disk's space and permissions"
            ) from None
        except (sqlite3.DatabaseError, zlib.error, ValueError, TypeError, KeyError) as error:
            raise StoreError(
                f"{self._path} is damaged ({error}); put back a copy, or move it away to start afresh"
            ) from None

    def _run(self, query: str, *values: object) -> list[Any]:
        with self._errors():
            return self._db.execute(query, values).fetchall()

    def _has_tables(self) -> bool:
        found: int = self._run("PRAGMA user_version")[0][0]
        if found > FORMAT:
            raise StoreError(
                f"the snapshots are in format {found} and this ctxgit reads up to {FORMAT}; upgrade ctxgit"
            )
        return found > 0

    def _select(self, query: str, *values: object) -> list[Any]:
        return self._run(f"SELECT {query}", *values) if self._has_tables() else []

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One writer at a time, and all of the block's writes or none."""
        self._run("BEGIN IMMEDIATE")
        try:
            if not self._has_tables():
                for table in _TABLES:
                    self._run(f"CREATE TABLE {table}")
                self._run("CREATE INDEX snapshots_by_refactor ON snapshots (refactor)")
                self._run(f"PRAGMA user_version = {FORMAT}")
            yield
            self._run("COMMIT")
        finally:
            self._db.rollback()

    def refactor(self, refactor_id: str) -> Refactor:
        with self._errors():
            ((record,),) = self._select("record FROM refactors WHERE id = ?", refactor_id)
            return Refactor(**json.loads(record))

    def earlier(self, refactor_id: str) -> list[AuthoredCommit]:
        """The author's last commits before the refactor opened, newest first."""
        with self._errors():
            ((commits,),) = self._select("earlier FROM refactors WHERE id = ?", refactor_id)
            return [
                AuthoredCommit(**commit | {"steps": [_step(**step) for step in commit["steps"]]})
                for commit in json.loads(commits)
            ]

    def add_refactor(self, refactor: Refactor, earlier: Sequence[AuthoredCommit]) -> None:
        self._run("INSERT INTO refactors VALUES (?, ?, ?)", refactor.id, _dump(refactor), _dump(earlier))

    def update_refactor(self, refactor: Refactor) -> None:
        self._run("UPDATE refactors SET record = ? WHERE id = ?", _dump(refactor), refactor.id)

    def snapshots(self, refactor_id: str | None = None) -> list[Snapshot]:
        """Oldest first."""
        return self._snapshots("WHERE refactor = coalesce(?, refactor) ORDER BY id", refactor_id)

    def latest(self, refactor_id: str) -> Snapshot | None:
        return next(iter(self._snapshots("WHERE refactor = ? ORDER BY id DESC LIMIT 1", refactor_id)), None)

    def snapshot(self, snapshot_id: int) -> Snapshot | None:
        return next(iter(self._snapshots("WHERE id = ?", snapshot_id)), None)

    def without_findings(self, refactor_id: str) -> list[Snapshot]:
        return self._snapshots("WHERE refactor = ? AND findings IS NULL", refactor_id)

    def _snapshots(self, condition: str, value: object) -> list[Snapshot]:
        with self._errors():
            rows = self._select(f"id, refactor, record FROM snapshots {condition}", value)
            return [_snapshot(number, refactor, json.loads(record)) for number, refactor, record in rows]

    def add_snapshot(self, snapshot: Snapshot, files: Mapping[str, Sides]) -> Snapshot:
        """Returns it with its id."""
        record = {key: value for key, value in snapshot._asdict().items() if key not in ("id", "refactor")}
        insert = "INSERT INTO snapshots (refactor, record, files) VALUES (?, ?, ?)"
        self._run(insert, snapshot.refactor, _dump(record), _dump(files))
        return snapshot._replace(id=self._run("SELECT last_insert_rowid()")[0][0])

    def files(self, snapshot: Snapshot) -> dict[str, Sides]:
        with self._errors():
            ((files,),) = self._select("files FROM snapshots WHERE id = ?", snapshot.id)
            return {
                path: Sides(**{side: _entry(entry) for side, entry in sides.items()})
                for path, sides in json.loads(files).items()
            }

    def findings(self, snapshot: Snapshot) -> Findings | None:
        with self._errors():
            ((text,),) = self._select("findings FROM snapshots WHERE id = ?", snapshot.id)
            if text is None:
                return None
            record = json.loads(text)
            return Findings(
                [FileChange(**file) for file in record["files"]],
                [Change(**change) for change in record["changed"]],
                [Site(**site) for site in record["unmigrated"]],
            )

    def set_findings(self, snapshot: Snapshot, findings: Findings) -> None:
        update = "UPDATE snapshots SET findings = ? WHERE id = ? AND findings IS NULL"
        self._run(update, _dump(findings), snapshot.id)

    def has_content(self, key: str) -> bool:
        return bool(self._select("1 FROM contents WHERE key = ?", key))

    def content(self, key: str) -> bytes | None:
        with self._errors():
            rows = self._select("data FROM contents WHERE key = ?", key)
            return zlib.decompress(rows[0][0]) if rows else None

    def add_content(self, key: str, data: bytes) -> None:
        self._run("INSERT OR IGNORE INTO contents VALUES (?, ?)", key, zlib.compress(data, 1))


def _dump(value: object) -> str:
    def plain(item: Any) -> Any:
        if hasattr(item, "_asdict"):
            item = item._asdict()
        if isinstance(item, dict):
            return {key: plain(part) for key, part in item.items()}
        return list(map(plain, item)) if isinstance(item, list | tuple) else item

    return json.dumps(plain(value), separators=(",", ":"))


def _entry(record: Any) -> Entry | None:
    return Entry(**record) if record else None


def _step(path: str, old: Any, new: Any) -> Step:
    return Step(path, _entry(old), _entry(new))


def _snapshot(number: int, refactor: str, record: Any) -> Snapshot:
    notes = record["notes"]
    notes["todo"] = [Todo(**todo) for todo in notes["todo"]]
    notes["keep"] = [Keep(**keep) for keep in notes["keep"]]
    record |= {"notes": Notes(**notes), "commits": [CommitMark(**mark) for mark in record["commits"]]}
    return Snapshot(number, refactor, **record)
