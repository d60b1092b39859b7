"""Working out what each of the refactor's files should hold after a restore. Nothing is written here."""

from collections.abc import Mapping
from typing import NamedTuple

from ctxgit.errors import CtxError
from ctxgit.git.authored import Entry, descends_from, entries_at, merge_file, read_blob
from ctxgit.snapshots.contents import DISK, MERGED, UNREAD, Contents, git_mode, is_blob, is_link, with_lf
from ctxgit.snapshots.records import Sides, Snapshot
from ctxgit.snapshots.refactor import Journal, Open
from ctxgit.snapshots.work import Work, own_commits, route_back, route_to_opening

_CONFLICTS_NAMED = 5


class Rewrite(NamedTuple):
    path: str
    found: Entry | None  # on disk
    wanted: Entry | None


class _Conflict(Exception):
    pass


def plan_rewind(journal: Journal, current: Open, work: Work, snapshot: Snapshot) -> list[Rewrite]:
    """Each file becomes what it was in the snapshot, plus what others have done to it since."""
    contents, refactor, tip = journal.contents, current.refactor, current.position.tip
    then = journal.store.files(snapshot)
    if is_ancestor := descends_from(journal.repo, tip, snapshot.head):
        route = route_back(own_commits(contents, refactor, tip, filter(None, [snapshot.head])))
    else:  # the snapshot's commits were rewritten, so all the work is taken out and then put back
        route = route_to_opening(journal.store, contents, refactor, tip, own_commits(contents, refactor, tip))
    paths = sorted({*then, *work.files, *route.moves})
    committed = entries_at(journal.repo, tip, paths)
    contents.load([*committed.values(), *(entry for sides in then.values() for entry in sides)])

    def merge(path: str, base: Entry | None, ours: Entry | None, theirs: Entry | None) -> Entry | None:
        return _merge(contents, path, base, ours, theirs)

    rewrites, conflicts = [], []
    for path in paths:
        try:
            wanted = route.follow(path, committed.get(path), merge)
            if sides := then.get(path):
                wanted = merge(path, sides.committed if is_ancestor else sides.before, sides.after, wanted)
        except _Conflict:
            conflicts.append(path)
            continue
        found = contents.on_disk(path)
        rewrites.append(Rewrite(path, found, _for_work_tree(contents, path, wanted, found, then)))
    if conflicts:
        more = len(conflicts) - _CONFLICTS_NAMED
        raise CtxError(
            f"snapshot {snapshot.id} conflicts with what others have changed since in "
            f"{', '.join(conflicts[:_CONFLICTS_NAMED])}{f' and {more} more' * (more > 0)}; nothing was "
            f"written; see git ctx snapshot diff {snapshot.id}, or restore without --files"
        )
    return rewrites


def _merge(
    contents: Contents, path: str, base: Entry | None, ours: Entry | None, theirs: Entry | None
) -> Entry | None:
    if contents.alike(base, theirs) or contents.alike(ours, theirs) or (ours and ours.key == UNREAD):
        return ours
    if contents.alike(base, ours):
        return theirs
    if base is None or ours is None or theirs is None or any(map(is_link, (base, ours, theirs))):
        raise _Conflict
    mode = ours.mode if git_mode(base) == git_mode(theirs) else theirs.mode
    if base.key == theirs.key:
        return Entry(mode, ours.key)
    original, our_text, their_text = (_bytes(contents, path, entry) for entry in (base, ours, theirs))
    if ours.key.startswith(DISK) and _has_crlf(our_text) and not _has_crlf(original):
        our_text = with_lf(our_text)  # git converted it on checkout
    merged = merge_file(contents.repo, original, our_text, their_text)
    if merged is None:
        raise _Conflict
    return contents.add(MERGED, mode, merged)


def _bytes(contents: Contents, path: str, entry: Entry) -> bytes:
    data = contents.read(entry)
    if data is None:
        raise CtxError(
            f"git no longer has an old version of {path}; nothing was written; restore without --files"
        )
    return data


def _has_crlf(data: bytes) -> bool:
    return with_lf(data) != data and data.count(b"\r\n") == data.count(b"\n")


def _for_work_tree(
    contents: Contents, path: str, wanted: Entry | None, found: Entry | None, then: Mapping[str, Sides]
) -> Entry | None:
    """What git stores, as a checkout would write it. What was read from the disk stays exactly as it was."""
    if wanted is None or wanted.key.startswith((DISK, UNREAD)):
        return wanted
    if found and contents.alike(found, wanted):
        return found
    data = read_blob(contents.repo, wanted.key, path) if is_blob(wanted.key) and not is_link(wanted) else None
    if data is None:
        data = _bytes(contents, path, wanted)
        model = contents.read(found or (then[path].after if path in then else None))
        if model and _has_crlf(model) and b"\r" not in data and b"\0" not in data and not is_link(wanted):
            data = data.replace(b"\n", b"\r\n")
    if found and not is_link(found) and not is_link(wanted):  # git knows only one of the permission bits
        executable = (found.mode & 0o444) >> 2 if git_mode(wanted) & 0o100 else 0
        return contents.add(DISK, found.mode & ~0o111 | executable, data)
    return contents.add(MERGED, wanted.mode, data)
