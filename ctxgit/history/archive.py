"""The words and paths of the last few thousand commits, cached in .git/ctx for ranking.

It is a function of HEAD alone, so worktrees share it, and an older one only saves reading commits again.
"""

import os
import sys
import zlib
from array import array
from contextlib import suppress
from typing import NamedTuple

from ctxgit.git.ancestry import latest_ids, read_commits, shallow_boundary, straight_line
from ctxgit.git.objects import Commit
from ctxgit.git.repo import Repo
from ctxgit.history import wording
from ctxgit.index.facts import pack, unpack
from ctxgit.index.store import checksum_of
from ctxgit.text import terms

ARCHIVED_COMMITS = 5000
_SWEEPING = 30  # paths: such a commit's message says nothing about any one of them
_MESSAGE_LENGTH = 400
_ARCHIVES_KEPT = 3
_LONGEST_CHAIN = 50

_ID_PREFIX = 7

# (commit, the ids of its message's terms, its paths, a number for each path's old and new blob,
#  the commits that it says it reverts)
_Record = tuple[str, bytes, tuple[str, ...], bytes, tuple[str, ...]]
_Stored = tuple[list[_Record], dict[int, set[str]]]  # with each record's paths that don't stand


class Archive(NamedTuple):
    """Parallel lists, newest first. Changes that were reverted, and their reverts, are left out."""

    terms: list[bytes]
    paths: list[tuple[str, ...]]


def load_archive(repo: Repo, head: str) -> Archive:
    records, undone = _stored(repo, head) if head else ([], {})
    paths = [record[2] for record in records]
    for place, gone in undone.items():
        paths[place] = tuple(path for path in paths[place] if path not in gone)
    return Archive([record[1] for record in records], paths)


def has_archive(repo: Repo) -> bool:
    """Of any commit. With one to start from, another is quickly made."""
    folder, suffix = _place(repo)
    return any(name.endswith(suffix) for name in _newest_first(folder))


def forget_archives(repo: Repo) -> None:
    folder, _ = _place(repo)
    for name in _newest_first(folder):
        with suppress(OSError):
            os.unlink(os.path.join(folder, name))


def keep_archive(repo: Repo, head: str) -> None:
    folder, suffix = _place(repo)
    if head and not os.path.exists(os.path.join(folder, head + suffix)):
        _stored(repo, head)


def _place(repo: Repo) -> tuple[str, str]:
    """The folder, and what follows the commit in the name of an archive that can be used."""
    code = checksum_of([__file__, wording.__file__, terms.__file__])
    return os.path.join(repo.ctx_dir, "history"), f".{zlib.crc32(shallow_boundary(repo), code):x}"


def _stored(repo: Repo, head: str) -> _Stored:
    folder, suffix = _place(repo)
    if stored := _read(folder, head + suffix):
        return stored
    names = _newest_first(folder)
    seed = next((name for name in names if name.endswith(suffix)), "")
    earlier, _ = _read(folder, seed) or ([], {})
    chain = straight_line(repo, seed.removesuffix(suffix), head, _LONGEST_CHAIN) if earlier else None
    ids = chain + [record[0] for record in earlier] if chain else latest_ids(repo, head, ARCHIVED_COMMITS)
    known = {record[0]: record for record in earlier}
    known |= {commit.id: _record(commit) for commit in read_commits(repo, [c for c in ids if c not in known])}
    records = [known.get(commit) or (commit, b"", (), b"", ()) for commit in ids[:ARCHIVED_COMMITS]]
    stored = records, _undone(records)
    with suppress(OSError):  # it is only a cache
        os.makedirs(folder, exist_ok=True)
        draft = os.path.join(folder, f"draft{os.getpid()}")
        with open(draft, "wb") as file:
            file.write(pack(stored, compress=False))
        os.replace(draft, os.path.join(folder, head + suffix))
        for name in [name for name in names if name != head + suffix][_ARCHIVES_KEPT - 1 :]:
            os.unlink(os.path.join(folder, name))
    return stored


def _newest_first(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder), key=lambda name: -os.path.getmtime(os.path.join(folder, name)))
    except OSError:
        return []


def _read(folder: str, name: str) -> _Stored | None:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            stored: _Stored = unpack(file.read())
    except (OSError, zlib.error):
        return None
    return stored


def _record(commit: Commit) -> _Record:
    if not 0 < len(commit.changes) <= _SWEEPING:
        return commit.id, b"", (), b"", ()
    words = array("I", dict.fromkeys(terms.term_ids(f"{commit.subject}\n{commit.body}"[:_MESSAGE_LENGTH])))
    blobs = [zlib.crc32(ascii((path, blob)).encode()) for path, *sides in commit.changes for blob in sides]
    claim = wording.read_claim(commit)
    targets = tuple(prefix[:_ID_PREFIX] for prefix in claim.ids) if claim and claim.announced else ()
    paths = tuple(sys.intern(change.path) for change in commit.changes)
    return commit.id, words.tobytes(), paths, array("I", blobs).tobytes(), targets


def _undone(records: list[_Record]) -> dict[int, set[str]]:
    """Pairs each revert with its target, by inverse blobs or by the id that it gives.

    Reading the diffs, as `history` does, would take seconds here, and a vote can bear the odd mistake.
    """
    undone: dict[int, set[str]] = {}
    undoers: dict[bytes | tuple[str, str], int] = {}  # by the inverse of their change, or by their claim
    for place, (commit, _, paths, blobs, targets) in enumerate(records):
        for index, path in enumerate(paths):
            step = blobs[8 * index : 8 * index + 8]
            undoer = undoers.pop(step, None)
            undoer = undoers.pop((commit[:_ID_PREFIX], path), undoer)
            if undoer is not None and path not in undone.get(undoer, ()):
                undone.setdefault(place, set()).add(path)
                undone.setdefault(undoer, set()).add(path)
            else:  # only a change that stands can undo another
                undoers[step[4:] + step[:4]] = place
                for target in targets:
                    undoers[target, path] = place
    return undone
