"""What the hook's worker does for an open refactor."""

import os
from contextlib import closing

from ctxgit.git.repo import Repo
from ctxgit.snapshots import store_path


def catch_up(repo: Repo) -> None:
    """Take the snapshots that commits call for, and derive their findings while git has those commits."""
    if not os.path.exists(store_path(repo)):
        return
    from ctxgit.index.sync import read_fresh
    from ctxgit.snapshots.findings import stored_findings
    from ctxgit.snapshots.missed import caught_up
    from ctxgit.snapshots.refactor import Journal

    with closing(Journal(repo)) as journal:
        current = caught_up(journal)
        if current and (pending := journal.store.without_findings(current.refactor.id)):
            read_fresh(
                repo, lambda synced: [stored_findings(journal, *synced[:2], snapshot) for snapshot in pending]
            )
