"""What a prompt is given of the rules."""

from typing import NamedTuple


class Passage(NamedTuple):
    path: str
    line: int
    end_line: int
    heading: str


class ShownRule(NamedTuple):
    id: str
    kind: str
    statements: tuple[tuple[str, str], ...]
    passage: Passage | None
