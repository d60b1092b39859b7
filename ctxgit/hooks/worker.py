"""The detached process that updates one worktree's index for as long as hooks ask.

`hooks/ctx-hook` starts it at the root of the work tree, with the git folder as its argument.
"""

import os
import sys
import time
from contextlib import suppress

from ctxgit.errors import CtxError
from ctxgit.git.repo import Repo, find_repo
from ctxgit.hooks import mailbox

_PATIENCE = 30  # seconds to wait for pre-commit, whose hooks might be waiting for a person

# These say where the user's settings are. The other GIT_ variables belong to the command that ran the hook.
_KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")


def serve(git_dir: str) -> None:
    while mailbox.has_request(git_dir):
        with mailbox.try_mutex(git_dir) as is_ours:
            if not is_ours:
                return
            _wait_for(mailbox.awaited_process(git_dir))
            if mailbox.has_request(git_dir):  # `uninstall` withdraws it
                mailbox.clear_request(git_dir)
                mailbox.write_error(git_dir, _update(git_dir))


def _detach() -> None:
    if sys.platform != "win32":
        os.nice(10)
        with suppress(PermissionError):  # already the leader of a process group
            os.setsid()
    # Stdin is the launcher's hold on the mutex and stderr the error file. Others may be the caller's pipes.
    os.closerange(3, 1024)
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    for name in list(os.environ):
        if name.startswith("GIT_") and name not in _KEPT_VARIABLES:
            del os.environ[name]


def _wait_for(process: int | None) -> None:
    if process is None or sys.platform == "win32":  # there, os.kill can't merely ask
        return
    deadline = time.monotonic() + _PATIENCE
    with suppress(ProcessLookupError, PermissionError):
        while time.monotonic() < deadline:
            os.kill(process, 0)
            time.sleep(0.02)


def _update(git_dir: str) -> str:
    """Returns what went wrong, or ""."""
    try:
        # Imported late: a worker that finds another at work leaves without paying for it.
        from ctxgit.upkeep import bring_up_to_date

        bring_up_to_date(_find_worktree(git_dir))
    except CtxError as error:
        return str(error)
    except Exception as error:  # noqa: BLE001 - nobody is watching, so `status` must tell
        return f"{type(error).__name__}: {error}"
    return ""


def _find_worktree(git_dir: str) -> Repo:
    with suppress(CtxError):
        repo = find_repo()
        if os.path.samefile(repo.git_dir, git_dir):
            return repo
    # Under `git --git-dir=... --work-tree=...`, nothing in the work tree leads to its repository.
    os.environ.update(GIT_DIR=git_dir, GIT_WORK_TREE=os.getcwd())
    return find_repo()


if __name__ == "__main__":
    _detach()
    serve(os.path.abspath(sys.argv[1]))
