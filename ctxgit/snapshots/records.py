"""What is stored. These field names are the stored format: docs/snapshots.md says how it may change."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxgit.git.authored import Entry

MANUAL, COMMIT, BACKUP, RESTORE, FINISH = "manual", "commit", "backup", "restore", "finish"


class Todo(NamedTuple):
    number: int
    text: str
    done: bool


class Keep(NamedTuple):
    text: str
    path: str  # a file, folder or pattern from the root; "" for any
    symbol: str  # a sentence has neither


class Notes(NamedTuple):
    """All that the person supplies."""

    goal: str = ""
    notes: Sequence[str] = ()
    todo: Sequence[Todo] = ()
    issues: Sequence[str] = ()
    keep: Sequence[Keep] = ()
    avoid: Sequence[str] = ()
    last_number: int = 0  # of any to-do, even one that a restore took back


class Refactor(NamedTuple):
    id: str
    base: str | None  # the commit that it opened on
    authors: list[str]
    older: list[str]  # commits that were there already; their ancestors were too
    sources: list[str]  # the refactors that it was taken up from


class CommitMark(NamedTuple):
    id: str
    date: str
    subject: str


class Snapshot(NamedTuple):
    id: int
    refactor: str
    kind: str
    time: int
    branch: str
    head: str | None
    message: str
    notes: Notes
    commits: list[CommitMark]  # those that need no automatic snapshot after this one


class Sides(NamedTuple):
    """One of the refactor's paths. None is no file."""

    before: Entry | None  # without the refactor's own work
    committed: Entry | None
    after: Entry | None


class Change(NamedTuple):
    symbol: str  # its id now; as it was, if removed
    change: str  # added, removed, renamed, moved, signature or body: the first that applies
    was: str | None = None  # its id before, where that differs
    old_signature: str | None = None
    new_signature: str | None = None


class FileChange(NamedTuple):
    path: str
    change: str  # added, removed or edited


class Site(NamedTuple):
    path: str
    line: int
    symbol: str  # the id that the site was written for
    reason: str  # removed, renamed, moved or signature
    now: str | None  # the symbol's new id, or its new signature


class Findings(NamedTuple):
    """All that is derived from the code."""

    files: list[FileChange]
    changed: list[Change]
    unmigrated: list[Site]
