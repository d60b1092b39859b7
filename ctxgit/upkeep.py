"""Everything that the hooks keep current."""

from ctxgit.git.ancestry import read_head, start_head
from ctxgit.git.repo import Repo
from ctxgit.history.archive import keep_archive
from ctxgit.index.sync import IndexReport, refresh
from ctxgit.snapshots.automatic import catch_up


def bring_up_to_date(repo: Repo, *, rebuild: bool = False) -> IndexReport:
    head = start_head(repo)
    try:
        report = refresh(repo, rebuild=rebuild)
        keep_archive(repo, read_head(head), rebuild=rebuild)
    finally:
        head.close()
    catch_up(repo)
    return report
