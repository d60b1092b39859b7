"""The things that a prompt is packed from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from ctxgit.history.patches import Patch
from ctxgit.index.tree import Tree

FOCUS, CALLER, CALLEE, TYPE, DIFF = "focus", "caller", "callee", "type", "diff"
ALWAYS, PASSAGE = "always", "passage"  # prose: a convention that leads every prompt, and any other

_LONGEST_ROW = 500


class Block(NamedTuple):
    """Numbered rows that are shown together: a file's lines, or a patch's."""

    path: str
    patch: Patch | None
    size: int
    row: Callable[[int], str]


class Piece(NamedTuple):
    """A claim on the budget. It gets a first part of `rows`: none, or at least `least` of them."""

    path: str
    symbol: str
    role: str
    score: float
    why: str
    rows: Sequence[int]  # the most needed first
    least: int
    enough: int  # more are given only once everything else has had its turn
    patch: Patch | None = None
    optional: int = 0  # how many of the last rows nobody would miss
    linked: bool = True  # False for what the task's words alone brought in


def block_of(tree: Tree, piece: Piece) -> Block:
    path = piece.path
    if piece.patch:
        rows = [row for hunk in piece.patch.hunks for row in hunk]
        return Block(path, piece.patch, len(rows), lambda number: _shortened(rows[number - 1]))
    return Block(
        path, None, len(tree.lines(path)), lambda n: numbered(n, _shortened(tree.masked_line(path, n)))
    )


def numbered(number: int, line: str) -> str:
    return f"{number}\t{line}"


def _shortened(row: str) -> str:
    if len(row) <= _LONGEST_ROW:
        return row
    return f"{row[:_LONGEST_ROW]}[... {len(row) - _LONGEST_ROW} more characters]"


def patch_piece(patch: Patch, why: str) -> Piece:
    size = sum(map(len, patch.hunks))
    return Piece(patch.path, "", DIFF, 0.0, why, range(1, size + 1), min(len(patch.hunks[0]), 12), 40, patch)


def in_turn(supplies: Iterable[Iterator[Piece]]) -> Iterator[Piece]:
    return (piece for turn in zip_longest(*supplies) for piece in turn if piece)


def ranges(numbers: Iterable[int]) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    for number in sorted(numbers):
        if found and found[-1][1] == number - 1:
            found[-1] = (found[-1][0], number)
        else:
            found.append((number, number))
    return found
