"""What a commit would hold. Under `commit -a` and `commit PATH`, git names that index in our environment."""

import os
from typing import NamedTuple

from ctxgit.git.objects import RAW_DIFF, FileChange, file_change
from ctxgit.git.repo import Repo, split_z


class Staging(NamedTuple):
    blobs: dict[str, str]  # of each plain file in git's index
    changes: list[FileChange]  # against HEAD
    unlike_disk: set[str]  # the paths whose files on disk may differ from those blobs


class StagingReader:
    """Git works on it from the start, while the caller does something else."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._entries = repo.start("ls-files", "-z", "--stage", "-v")
        self._unstaged = repo.start("diff-files", "--ignore-submodules", *RAW_DIFF)
        self._staged = repo.start(*_against("HEAD"))

    def read(self) -> Staging:
        blobs, unlike_disk = {}, set()
        for entry in split_z(self._entries.output()):
            details, _, path = entry.partition("\t")
            tag, mode, blob, stage = details.split()
            if mode.startswith("100") and stage == "0":
                blobs[path] = blob
                # Git doesn't look at assume-unchanged and skip-worktree files.
                if tag != "H" and os.path.lexists(os.path.join(self._repo.root, path)):
                    unlike_disk.add(path)
        for change in _changes(self._unstaged.output()):
            unlike_disk.add(change.path)
            if change.old is None:  # `git add -N`
                blobs.pop(change.path, None)
        staged = self._staged.output(check=False)
        if not staged and not self._repo.git("rev-parse", "-q", "--verify", "HEAD", check=False):
            empty_tree = self._repo.git("hash-object", "-t", "tree", "--stdin").decode().strip()
            staged = self._repo.git(*_against(empty_tree))
        return Staging(blobs, _changes(staged), unlike_disk)


def _against(tree: str) -> tuple[str, ...]:
    return "diff-index", "--cached", "--ita-invisible-in-index", *RAW_DIFF, tree, "--"


def _changes(output: bytes) -> list[FileChange]:
    fields = iter(split_z(output))
    return [file_change(field, next(fields)) for field in fields]
