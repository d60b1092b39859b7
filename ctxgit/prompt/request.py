"""What a prompt is asked for, and what comes back."""

from collections.abc import Sequence
from typing import NamedTuple


class Request(NamedTuple):
    """Its paths are indexed files, from the repository's root."""

    task: str
    cursors: Sequence[tuple[str, int]]
    files: Sequence[str]
    diff: bool
    since: str | None
    budget: int
    depth: int
    keep: Sequence[str]
    avoid: Sequence[str]
    markup: str  # xml or markdown
    explain: bool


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
