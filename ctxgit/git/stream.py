"""A git command whose output is read as it comes, and that may be stopped before its end."""

import sys
from contextlib import suppress
from io import BufferedReader
from typing import cast

from ctxgit.git.repo import Job

_PIPE_BYTES = 1 << 20


class Stream(Job):
    def __init__(self, folder: str, arguments: tuple[str, ...]) -> None:
        super().__init__(folder, arguments)
        if sys.platform == "linux":  # git stops working ahead of us once the pipe is full
            from fcntl import F_SETPIPE_SZ, fcntl

            with suppress(OSError):
                fcntl(self.stdout, F_SETPIPE_SZ, _PIPE_BYTES)

    @property
    def stdout(self) -> BufferedReader:
        return cast(BufferedReader, self._process.stdout)

    def send(self, line: str) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # the reader then finds the output at its end
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()
