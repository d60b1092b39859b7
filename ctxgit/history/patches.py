"""A change to one file, as hunks that are ready to show."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxgit.git.objects import Commit
from ctxgit.text.decode import decode, split_lines


class Patch(NamedTuple):
    path: str
    commit: Commit | None  # None for work that is not yet committed
    hunks: Sequence[list[str]]


def blob_lines(data: bytes | None) -> list[str]:
    return split_lines(decode(data) or "") if data else []
