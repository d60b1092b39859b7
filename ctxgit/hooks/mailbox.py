"""How hooks hand work to the worker: three files in `ctx-worker/` of a worktree's git folder.

request  exists while an update is wanted; it may hold the id of a process to wait for
mutex    locked by the worker; the system frees the lock however the worker ends
error    why the last update failed; empty if it didn't

A hook writes the request and then tries the mutex. The worker frees the mutex and then looks for a
request. So whichever of them comes second sees the other, and no request is lost.
"""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_PATIENCE = 60  # seconds that removing a mailbox waits for its worker

_held: set[int] = set()

if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

else:
    import fcntl

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _let_go() -> None:
        while _held:
            os.close(_held.pop())

    # A forked parser that outlived a killed worker would otherwise keep the mutex.
    os.register_at_fork(after_in_child=_let_go)


def _path(git_dir: str, name: str = "") -> str:
    return os.path.join(git_dir, "ctx-worker", name)


@contextmanager
def try_mutex(git_dir: str) -> Iterator[bool]:
    """Holds the mutex for the block if it is free, and tells whether it was."""
    descriptor = os.open(_path(git_dir, "mutex"), os.O_RDWR | os.O_CREAT, 0o666)
    _held.add(descriptor)
    try:
        yield _try_lock(descriptor)
    finally:
        _held.discard(descriptor)
        os.close(descriptor)


def has_request(git_dir: str) -> bool:
    return os.path.exists(_path(git_dir, "request"))


def awaited_process(git_dir: str) -> int | None:
    try:
        with open(_path(git_dir, "request"), "rb") as file:
            return int(file.read())
    except (FileNotFoundError, ValueError):
        return None


def clear_request(git_dir: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(_path(git_dir, "request"))


def write_error(git_dir: str, message: str) -> None:
    with open(_path(git_dir, "error"), "w", encoding="utf-8", errors="backslashreplace") as file:
        file.write(" ".join(message.splitlines()))


def read_error(git_dir: str) -> str | None:
    """The last line, which is also the telling one when Python itself failed to start the worker."""
    try:
        with open(_path(git_dir, "error"), encoding="utf-8", errors="replace") as file:
            return file.read().strip().rpartition("\n")[2] or None
    except OSError:
        return None


def remove_mailbox(git_dir: str) -> None:
    """Waits for an update in progress, which would otherwise write to an index that is being removed."""
    clear_request(git_dir)
    deadline = time.monotonic() + _PATIENCE
    while os.path.isdir(_path(git_dir)) and time.monotonic() < deadline:
        with try_mutex(git_dir) as is_free:
            if is_free:
                break
        time.sleep(0.05)
    shutil.rmtree(_path(git_dir), ignore_errors=True)
