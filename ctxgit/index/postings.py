"""The search index of one view: for each term, the files that hold it and how often.

An edit rewrites only the terms whose counts changed, and nothing of a removed file lingers in the statistics.
"""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Sequence

COUNT_BITS = 16  # a posting is a file's id, shifted by this, plus its count
MAX_COUNT = (1 << COUNT_BITS) - 1


def read_postings(db: sqlite3.Connection, view: int, term: int) -> Sequence[int]:
    row = db.execute("SELECT files FROM postings WHERE id = ?", (view << 32 | term,)).fetchone()
    return memoryview(row[0]).cast("Q") if row else ()


def delete_postings(db: sqlite3.Connection, view: int) -> None:
    db.execute("DELETE FROM postings WHERE id >= ? AND id < ?", (view << 32, (view + 1) << 32))


class PostingsUpdate:
    def __init__(self) -> None:
        self._added: defaultdict[int, array[int]] = defaultdict(lambda: array("Q"))
        self._removed: defaultdict[int, set[int]] = defaultdict(set)

    def replace(self, file: int, old: dict[int, int], new: dict[int, int]) -> None:
        added, shifted = self._added, file << COUNT_BITS
        for term, count in old.items() - new.items() if old else ():
            self._removed[term].add(shifted | min(count, MAX_COUNT))
        for term, count in new.items() - old.items() if old else new.items():
            added[term].append(shifted | (count if count < MAX_COUNT else MAX_COUNT))

    def write(self, db: sqlite3.Connection, view: int, *, was_empty: bool) -> None:
        rows = []
        for term in sorted(self._added.keys() | self._removed.keys()):
            postings = self._added.pop(term, None) or array("Q")
            if not was_empty:
                removed = self._removed.get(term, ())
                postings.extend([p for p in read_postings(db, view, term) if p not in removed])
            if postings:
                rows.append((view << 32 | term, postings))
            else:
                db.execute("DELETE FROM postings WHERE id = ?", (view << 32 | term,))
        db.executemany("INSERT OR REPLACE INTO postings VALUES (?, ?)", rows)
