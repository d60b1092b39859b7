"""A git command whose output is read as it comes, and that may be stopped before its end."""

from contextlib import suppress
from io import BufferedReader
from typing import cast

from ctxgit.git.repo import Job


class Stream(Job):
    @property
    def stdout(self) -> BufferedReader:
        return cast(BufferedReader, self._process.stdout)

    def send(self, line: str) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # the reader then finds the output at its end
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()

    def close(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()
