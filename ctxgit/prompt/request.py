"""What a prompt is asked for, and what comes back."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxgit.config import Settings


class Request(NamedTuple):
    """Its paths are indexed files, from the repository's root."""

    task: str = ""
    trace: str = ""
    cursors: Sequence[tuple[str, int]] = ()
    files: Sequence[str] = ()
    diff: bool = False
    since: str | None = None
    budget: int = Settings().budget
    depth: int = 1
    keep: Sequence[str] = ()
    avoid: Sequence[str] = ()
    markup: str = "xml"  # or markdown
    explain: bool = False


class Item(NamedTuple):
    path: str
    symbol: str | None
    role: str
    lines: list[tuple[int, int]]  # the source ranges that the text shows; none for a diff
    score: float
    why: str


class Omitted(NamedTuple):
    path: str
    symbol: str | None
    role: str
    partly_shown: bool


class Prompt(NamedTuple):
    text: str
    tokens: int
    budget: int
    fingerprint: str
    items: list[Item]
    omitted: list[Omitted]
    health: dict[str, float]
    notes: list[str]  # why a part that was asked for is empty
