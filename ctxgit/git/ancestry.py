"""Which commits lie behind HEAD."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from ctxgit.git.log import Walk
from ctxgit.git.objects import Commit
from ctxgit.git.repo import Job, Repo

_IDS_PER_COMMAND = 400  # within Windows' limit on a command line


def start_head(repo: Repo) -> Job:
    return repo.start("rev-parse", "-q", "--verify", "HEAD^{commit}")


def read_head(job: Job) -> str:
    """Empty before the first commit."""
    return job.output(check=False).decode().strip()


def head_commit(repo: Repo) -> str:
    return read_head(start_head(repo))


def shallow_boundary(repo: Repo) -> bytes:
    """Deepening a shallow clone changes this, and with it the history behind an unchanged HEAD."""
    try:
        with open(repo.shallow_file, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def latest_ids(repo: Repo, head: str, count: int) -> list[str]:
    """Newest first, without merges."""
    return repo.git("rev-list", "--no-merges", f"--max-count={count}", head, "--").decode().split()


def straight_line(repo: Repo, old: str, new: str, longest: int) -> list[str] | None:
    """The commits after `old` up to `new`, newest first, if they are a short chain with no merge."""
    listed = repo.git("rev-list", "--parents", f"--max-count={longest}", new, "--", check=False)
    chain = []
    for commit, *parents in map(str.split, listed.decode().splitlines()):
        if len(parents) != 1:
            return None
        chain.append(commit)
        if parents == [old]:
            return chain
    return None


def read_commits(repo: Repo, ids: Sequence[str]) -> Iterator[Commit]:
    """It may leave out commits whose trees a partial clone lacks."""
    for start in range(0, len(ids), _IDS_PER_COMMAND):
        with closing(Walk(repo, "--no-walk=unsorted", *ids[start : start + _IDS_PER_COMMAND], "--")) as walk:
            yield from walk
