"""Going back to a snapshot. What was there before is always saved first, so a restore can be undone."""

from ctxgit.errors import CtxError
from ctxgit.git.authored import descends_from
from ctxgit.git.position import Position
from ctxgit.snapshots.findings import file_change
from ctxgit.snapshots.missed import add_missed
from ctxgit.snapshots.records import BACKUP, RESTORE, FileChange, Snapshot
from ctxgit.snapshots.refactor import Journal, Open
from ctxgit.snapshots.results import Restored
from ctxgit.snapshots.rewind import Rewrite, plan_rewind
from ctxgit.snapshots.store import StoreError
from ctxgit.snapshots.work import with_files_on_disk
from ctxgit.snapshots.writing import apply, screen


def restore(journal: Journal, here: Position, snapshot: Snapshot, folder: str, *, files: bool) -> Restored:
    if files and here.operation:
        raise CtxError(
            f"a git {here.operation} is in progress; nothing was written; finish or abort it first"
        )
    rewrites: list[Rewrite] = []
    left_alone: list[str] = []
    with journal.store.writing():
        current = _refactor_for(journal, here, snapshot)
        undo = current.latest.id
        if files:
            work = journal.work(current)
            rewrites, left_alone = screen(journal.contents, plan_rewind(journal, current, work, snapshot))
            # Also a file that git calls clean: it may be marked assume-unchanged.
            work = with_files_on_disk(journal.contents, work, {path: found for path, found, _ in rewrites})
            message = f"before restoring {snapshot.id}"
            current = journal.add(current, BACKUP, message, current.latest.notes, work)
            undo = current.latest.id
    try:
        with journal.store.writing():  # only now is the backup safe on disk
            apply(journal.contents, rewrites, folder)
            current = current._replace(latest=journal.store.latest(current.refactor.id) or current.latest)
            last_number = max(snapshot.notes.last_number, current.latest.notes.last_number)
            notes = snapshot.notes._replace(last_number=last_number)
            current = journal.add(current, RESTORE, f"restored {snapshot.id}", notes, journal.work(current))
    except (OSError, StoreError) as error:
        raise CtxError(
            f"the restore stopped partway ({error}); mend that and restore again, "
            f"or undo it with git ctx snapshot restore {undo} --files"
        ) from None
    changed = [FileChange(path, file_change(found, wanted)) for path, found, wanted in rewrites]
    return Restored(
        str(current.latest.id), str(snapshot.id), str(undo) if undo else None, changed, left_alone
    )


def _refactor_for(journal: Journal, here: Position, snapshot: Snapshot) -> Open:
    """A branch with no refactor takes up a copy of the snapshot's: a finished one, or another branch's."""
    source = journal.store.refactor(snapshot.refactor)
    if current := journal.current():
        if source.id not in (current.refactor.id, *current.refactor.sources):
            raise CtxError(
                f"snapshot {snapshot.id} belongs to another refactor than the one open on {here.branch}; "
                "run git ctx snapshot finish first, or restore it on a new branch"
            )
        return add_missed(journal, current)
    continues = descends_from(journal.repo, here.tip, snapshot.head)
    opened = journal.begin(here, source, same_start=continues)
    return opened._replace(latest=opened.latest._replace(notes=snapshot.notes))
