"""The files of a work tree. Git says which ones count; their stat data says which have changed."""

import os
import stat
import time

from ctxgit.git.repo import Job, Repo, split_z

MAX_FILE_BYTES = 4 << 20
UNSETTLED = 0  # the stamp of a file that must be read again next time


class Unreadable(Exception):
    """A path that is not read as a file. The message is the reason."""


def start_listing(repo: Repo) -> Job:
    return repo.start("ls-files", "-z", "--cached", "--others", "--exclude-standard")


def stamp_files(root: str, listing: Job, salt: int) -> dict[str, int]:
    """Each listed path that is on disk, with a number that changes whenever its bytes or `salt` may have.

    `git status` would be no quicker, and is blind to assume-unchanged files and to what a clean filter drops.
    """
    paths = split_z(listing.output())
    folders = {path.rpartition("/")[0] for path in paths}
    linked = {folder for folder in _with_ancestors(folders) if os.path.islink(f"{root}/{folder}")}
    if linked:  # git still lists the files of a folder that has been replaced by a link
        behind_links = tuple(f"{folder}/" for folder in linked)
        paths = [path for path in paths if not path.startswith(behind_links)]
    now = time.time_ns()
    stamps = {}
    for path in paths:
        try:
            info = os.lstat(f"{root}/{path}")
        except OSError:  # deleted, or left out of a sparse checkout
            continue
        modified, changed = info.st_mtime_ns, info.st_ctime_ns
        # A second write within one tick of the file system's clock would leave the times as they are.
        tick = 50_000_000 if changed % 1_000_000_000 else 2_000_000_000
        if now - tick < changed < now + 60_000_000_000 or now - tick < modified < now + tick:
            stamps[path.rstrip("/")] = UNSETTLED
        else:
            stamps[path.rstrip("/")] = hash((modified, changed, info.st_size, info.st_ino, salt))
    return stamps


def _with_ancestors(folders: set[str]) -> set[str]:
    found: set[str] = set()
    for folder in folders:
        while folder and folder not in found:
            found.add(folder)
            folder = folder.rpartition("/")[0]
    return found


def read_file(root: str, path: str) -> bytes:
    full = f"{root}/{path}"
    try:
        info = os.lstat(full)
        if stat.S_ISLNK(info.st_mode):
            raise Unreadable("symbolic link")
        if stat.S_ISDIR(info.st_mode):
            raise Unreadable("submodule or nested repository")
        if not stat.S_ISREG(info.st_mode):
            raise Unreadable("not a regular file")
        if info.st_size > MAX_FILE_BYTES:
            raise Unreadable(f"larger than {MAX_FILE_BYTES >> 20} MiB")
        with open(full, "rb") as file:
            return file.read()
    except OSError as error:
        raise Unreadable(f"unreadable: {error.strerror}") from None
