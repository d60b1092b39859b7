"""Derived results, remembered beside the index under keys that hold all that they depend on."""

import marshal
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from xxhash import xxh3_128_digest

from ctxgit.git.repo import Repo
from ctxgit.index.store import version
from ctxgit.index.view import view_name


class Memo:
    """One file of a worktree. Saving keeps only the entries that this process used."""

    def __init__(self, repo: Repo, name: str) -> None:
        self._path = os.path.join(repo.ctx_dir, f"refactor-{zlib.crc32(view_name(repo)):08x}.{name}")
        self._used: dict[bytes, bytes] = {}

    @cached_property
    def _version(self) -> int:
        checksum = version()
        for file in sorted(os.scandir(os.path.dirname(__file__)), key=lambda file: file.name):
            if file.name.endswith(".py"):
                with open(file, "rb") as source:
                    checksum = zlib.crc32(source.read(), checksum)
        return checksum

    @cached_property
    def _stored(self) -> dict[bytes, bytes]:
        with suppress(OSError), open(self._path, "rb") as file:
            checksum, data = file.read(16), file.read()
            if checksum == xxh3_128_digest(data, self._version):
                return dict(marshal.loads(data))
        return {}

    def get(self, key: object, compute: Callable[[], Any]) -> Any:
        """The key is told by its repr. The result must be of plain types, with no NamedTuple."""
        digest = xxh3_128_digest(ascii(key).encode())
        if digest not in self._used:
            self._used[digest] = self._stored.get(digest) or marshal.dumps(compute())
        return marshal.loads(self._used[digest])

    def save(self) -> None:
        if not self._used or self._used.keys() <= self._stored.keys():
            return
        data = marshal.dumps(self._used)
        # A write that is cut short, or mixed with another process's, fails the checksum.
        with suppress(OSError), open(self._path, "wb") as file:
            file.write(xxh3_128_digest(data, self._version) + data)
