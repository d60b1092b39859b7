"""One model's vectors, by the content of their file: a cache in .git/ctx/vectors that worktrees share.

It handles its own faults, so that the index is never taken to be the damaged one.
"""

import os
import shutil
import sqlite3
import zlib
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from ctxgit.errors import notice
from ctxgit.index import store
from ctxgit.index.facts import pack, unpack

T = TypeVar("T")

_MODELS_KEPT = 3
_SCHEMA = (
    "PRAGMA auto_vacuum = FULL",
    "CREATE TABLE IF NOT EXISTS files (blob BLOB, path BLOB, data BLOB, PRIMARY KEY (blob, path))",
    "CREATE INDEX IF NOT EXISTS files_by_path ON files (path)",
)


class Entry(NamedTuple):
    """A file's cards, in parallel."""

    version: int  # of the code that made the cards
    units: list[tuple[int, ...] | None]
    texts: list[int]  # hashes
    vectors: bytes


def forget_all(ctx_dir: str) -> None:
    shutil.rmtree(os.path.join(ctx_dir, "vectors"), ignore_errors=True)


class Shelf:
    def __init__(self, ctx_dir: str, name: str) -> None:
        self._shelves = os.path.join(ctx_dir, "vectors")
        self._folder = os.path.join(self._shelves, name)
        self._connect = store.connect
        self._db: sqlite3.Connection | None = None
        self._has_reported_damage = False

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db = None

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        for may_replace in (True, False):
            try:
                return work(self._opened())
            except sqlite3.DatabaseError as error:
                self.close()
                is_not_ours = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) == sqlite3.SQLITE_ERROR
                if may_replace and (store.is_damage(error) or is_not_ours):
                    self._report_damage()
                    shutil.rmtree(self._folder, ignore_errors=True)
                else:
                    notice(f"the vectors can't be written ({error}), so they are updated in memory")
                    self._connect = store.copy_to_memory
                    break
        return work(self._opened())

    def _opened(self) -> sqlite3.Connection:
        if not self._db:
            self._db = self._connect(self._folder)
            if not self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'files_by_path'").fetchone():
                for statement in _SCHEMA:
                    self._db.execute(statement)
        return self._db

    def _report_damage(self) -> None:
        if not self._has_reported_damage:
            notice("the vectors were damaged; rebuilding them")
        self._has_reported_damage = True

    def _entries(self, condition: str, blob: bytes, path: str) -> list[Entry]:
        query = f"SELECT data FROM files WHERE {condition}"
        entries = []
        for (data,) in self._use(lambda db: db.execute(query, (blob, os.fsencode(path))).fetchall()):
            try:
                entries.append(Entry(*unpack(data)))
            except (zlib.error, TypeError):
                self._report_damage()
        return entries

    def get(self, blob: bytes, path: str) -> Entry | None:
        return next(iter(self._entries("blob = ? AND path = ?", blob, path)), None)

    def relatives(self, blob: bytes, path: str) -> list[Entry]:
        """The file's other versions and its copies, whose cards are mostly the same."""
        return self._entries("blob = ? OR path = ?", blob, path)

    def put(self, entries: Sequence[tuple[bytes, str, Entry]]) -> None:
        rows = [(blob, os.fsencode(path), pack(tuple(e), compress=False)) for blob, path, e in entries]
        self._write("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", rows)

    def _write(self, statement: str, rows: Sequence[tuple[Any, ...]]) -> None:
        def write(db: sqlite3.Connection) -> None:
            db.execute("BEGIN IMMEDIATE")
            db.executemany(statement, rows)
            db.execute("COMMIT")

        if rows:
            self._use(write)

    def prune(self, blobs_kept: Collection[bytes]) -> None:
        stored = self._use(lambda db: db.execute("SELECT DISTINCT blob FROM files").fetchall())
        self._write("DELETE FROM files WHERE blob = ?", [row for row in stored if row[0] not in blobs_kept])
        with suppress(OSError):
            os.utime(self._folder)
            folders = [entry.path for entry in os.scandir(self._shelves) if entry.path != self._folder]
            for folder in sorted(folders, key=os.path.getmtime, reverse=True)[_MODELS_KEPT - 1 :]:
                shutil.rmtree(folder)
