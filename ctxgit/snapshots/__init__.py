"""The state of a refactor in progress: what its author says of it, and what its edits show."""

import os

from ctxgit.git.repo import Repo


def store_path(repo: Repo) -> str:
    """Apart from the index, which may be deleted at any time."""
    return os.path.join(repo.common_dir, "ctx-snapshots", "snapshots.db")
