"""What ranking asks of git, started early so that git works while the index is checked."""

from functools import cached_property

from ctxgit.git.ancestry import read_head, start_head
from ctxgit.git.objects import read_status, start_status
from ctxgit.git.repo import Repo
from ctxgit.history.archive import Archive, load_archive


class Activity:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._head = start_head(repo)
        self._status = start_status(repo)

    @cached_property
    def archive(self) -> Archive:
        return load_archive(self._repo, read_head(self._head))

    @cached_property
    def uncommitted(self) -> list[str]:
        return list(read_status(self._status))

    def close(self) -> None:
        self._head.close()
        self._status.close()
