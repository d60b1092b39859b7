"""What the snapshot commands return. Field names are the JSON keys, and secrets are masked."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from ctxgit.snapshots.notes import BrokenKeep, broken_keeps
from ctxgit.snapshots.records import Change, FileChange, Findings, Site, Snapshot, Todo
from ctxgit.text.secrets import mask_text


class Summary(NamedTuple):
    id: str
    branch: str
    goal: str
    notes: list[str]
    todo: list[str]  # the open ones
    checklist: list[Todo]  # all, with their numbers
    issues: list[str]
    keep: list[str]
    keep_broken: list[BrokenKeep]
    avoid: list[str]
    files: list[FileChange]
    changed: list[Change]
    unmigrated: list[Site]


class Listed(NamedTuple):
    id: str
    refactor: str
    state: str  # the refactor's: open, finished or orphaned, which is that of a deleted branch
    branch: str
    goal: str
    kind: str  # manual, commit, backup, restore or finish
    time: str
    commit: str | None
    message: str


class Listing(NamedTuple):
    snapshots: list[Listed]


class NoteChange(NamedTuple):
    field: str
    change: str  # added or removed
    text: str


class Difference(NamedTuple):
    from_: str
    to: str | None  # None is the present
    notes: list[NoteChange]
    files: list[FileChange]
    changed: list[Change]
    mended: list[Site]
    unmigrated: list[Site]  # only those that are new
    patch: list[str]


class Restored(NamedTuple):
    id: str  # the snapshot that records the restore
    restored: str
    undo: str | None  # the snapshot that holds what was there before
    files: list[FileChange]
    left_alone: list[str]


def masked(texts: Iterable[str]) -> list[str]:
    return list(map(mask_text, texts))


def summarise(snapshot: Snapshot, findings: Findings, branch: str | None = None) -> Summary:
    notes = snapshot.notes
    checklist = [todo._replace(text=mask_text(todo.text)) for todo in notes.todo]
    return Summary(
        id=str(snapshot.id),
        branch=branch or snapshot.branch,
        goal=mask_text(notes.goal),
        notes=masked(notes.notes),
        todo=[todo.text for todo in checklist if not todo.done],
        checklist=checklist,
        issues=masked(notes.issues),
        keep=masked(keep.text for keep in notes.keep),
        keep_broken=broken_keeps([keep._replace(text=mask_text(keep.text)) for keep in notes.keep], findings),
        avoid=masked(notes.avoid),
        files=findings.files,
        changed=findings.changed,
        unmigrated=findings.unmigrated,
    )


def listed(snapshot: Snapshot, latest: Snapshot, state: str, branch: str) -> Listed:
    return Listed(
        *(str(snapshot.id), snapshot.refactor, state, branch, mask_text(latest.notes.goal), snapshot.kind),
        time.strftime("%Y-%m-%dT%H:%M:%S%z", time.localtime(snapshot.time)),
        *(snapshot.head, mask_text(snapshot.message)),
    )
