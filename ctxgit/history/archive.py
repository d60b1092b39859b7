"""The words and paths of the last few thousand commits, cached in .git/ctx for ranking.

It is a function of HEAD alone, so worktrees share it, and an older one only saves reading commits again.
"""

import os
import sys
import zlib
from array import array
from contextlib import suppress
from typing import NamedTuple

from ctxgit.git.ancestry import Logged, latest_commits, read_commits, shallow_boundary, straight_line
from ctxgit.git.repo import Repo
from ctxgit.index.facts import pack, unpack
from ctxgit.index.store import version
from ctxgit.text.terms import term_ids

ARCHIVED_COMMITS = 5000
_SWEEPING = 30  # paths: such a commit's message says nothing about any one of them
_MESSAGE_LENGTH = 400
_ARCHIVES_KEPT = 3
_LONGEST_CHAIN = 50

# (commit, the ids of its message's terms, its paths, the (commit, path) pairs that it undoes)
_Record = tuple[str, bytes, tuple[str, ...], tuple[tuple[str, str], ...]]


class Archive(NamedTuple):
    """Parallel lists, newest first. Changes that were reverted, and their reverts, are left out."""

    terms: list[bytes]
    paths: list[tuple[str, ...]]


def load_archive(repo: Repo, head: str) -> Archive:
    records = _records(repo, head) if head else []
    hidden: set[tuple[str, str]] = set()
    for commit, _, _, undoes in records:
        for target, path in undoes:
            if (commit, path) not in hidden:  # else it is itself undone, and its target stands again
                hidden.update({(commit, path), (target, path)})
    affected = {commit for commit, _ in hidden}
    return Archive(
        [record[1] for record in records],
        [
            tuple(path for path in paths if (commit, path) not in hidden) if commit in affected else paths
            for commit, _, paths, _ in records
        ],
    )


def _records(repo: Repo, head: str) -> list[_Record]:
    folder = os.path.join(repo.ctx_dir, "history")
    suffix = f".{zlib.crc32(shallow_boundary(repo), version()):x}"
    if (records := _read(folder, head + suffix)) is not None:
        return records
    names = _newest_first(folder)
    seed = next((name for name in names if name.endswith(suffix)), "")
    earlier = _read(folder, seed) or []
    chain = straight_line(repo, seed.removesuffix(suffix), head, _LONGEST_CHAIN) if earlier else None
    if chain:
        records = (_build(repo, chain) + earlier)[:ARCHIVED_COMMITS]
    else:
        ids = latest_commits(repo, head, ARCHIVED_COMMITS)
        known = {record[0]: record for record in earlier}
        known |= {record[0]: record for record in _build(repo, [c for c in ids if c not in known])}
        records = [known[commit] for commit in ids]
    with suppress(OSError):  # it is only a cache
        os.makedirs(folder, exist_ok=True)
        draft = os.path.join(folder, f"draft{os.getpid()}")
        with open(draft, "wb") as file:
            file.write(pack(records, compress=False))
        os.replace(draft, os.path.join(folder, head + suffix))
        for name in [name for name in names if name != head + suffix][_ARCHIVES_KEPT - 1 :]:
            os.unlink(os.path.join(folder, name))
    return records


def _newest_first(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder), key=lambda name: -os.path.getmtime(os.path.join(folder, name)))
    except OSError:
        return []


def _read(folder: str, name: str) -> list[_Record] | None:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            records: list[_Record] = unpack(file.read())
    except (OSError, zlib.error):
        return None
    return records


def _build(repo: Repo, ids: list[str]) -> list[_Record]:
    logged = {commit.id: commit for commit in read_commits(repo, ids)} if ids else {}
    return [_record(logged.get(commit) or Logged(commit, "", [])) for commit in ids]


def _record(commit: Logged) -> _Record:
    if not 0 < len(commit.paths) <= _SWEEPING:
        return commit.id, b"", (), ()
    terms = array("I", dict.fromkeys(term_ids(commit.message[:_MESSAGE_LENGTH])))
    return commit.id, terms.tobytes(), tuple(map(sys.intern, commit.paths)), ()
