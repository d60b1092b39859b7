"""Spending a number of tokens on pieces, row by row."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ctxgit.index.tree import Tree
from ctxgit.prompt.pieces import ALWAYS, PASSAGE, Block, Piece, block_of
from ctxgit.text.escape import visible
from ctxgit.text.tokens import count_each, count_tokens

_BLOCK_TOKENS = 16  # its tags, beside its path
_GAP_TOKENS = 2
_COSTLY_ROW = 80  # tokens: such a row is stepped over where it doesn't fit
_MISSES_BEFORE_FULL = 4
_ROWS_COUNTED_AT_ONCE = 100

_Key = tuple[str, str | None]  # a path, and for a patch its commit or for prose its role


class Taken(NamedTuple):
    piece: Piece
    rows: list[int]
    cost: int


def _key(piece: Piece) -> _Key:
    if piece.patch is None:
        return piece.path, piece.role if piece.role in (ALWAYS, PASSAGE) else None
    return piece.path, piece.patch.commit.id if piece.patch.commit else ""


def _label(piece: Piece) -> str:
    commit = piece.patch and piece.patch.commit
    return (
        f"{piece.path} commit={commit.id[:8]} date={commit.date} {commit.subject[:200]}"
        if commit
        else piece.path
    )


def _priced(block: Block, numbers: list[int]) -> Iterator[tuple[int, str, int]]:
    for start in range(0, len(numbers), _ROWS_COUNTED_AT_ONCE):
        batch = numbers[start : start + _ROWS_COUNTED_AT_ONCE]
        rows = [block.row(number) for number in batch]
        yield from zip(batch, rows, count_each([f"{visible(row)}\n" for row in rows]), strict=True)


class Packer:
    """Its sums are close estimates. Whoever renders the result counts again, and may `give_back`."""

    def __init__(self, tree: Tree, room: int) -> None:
        self._tree = tree
        self._room = room
        self._blocks: dict[_Key, Block] = {}
        self._shown: dict[_Key, dict[int, str]] = {}
        self.left = room
        self.taken: list[Taken] = []

    def fill(self, pieces: Iterable[Piece], share: float = 1.0, *, extent: str = "enough") -> list[Piece]:
        """Give each piece in turn its `least`, `enough` or `all` rows, within a share of the room.

        Returns the pieces that were considered: an endless supply is dropped once nothing more fits.
        """
        floor = max(0, self.left - int(self._room * share))
        considered = []
        misses = 0
        for piece in pieces:
            considered.append(piece)
            count = {"least": piece.least, "enough": piece.enough, "all": len(piece.rows)}[extent]
            misses += not self._take(piece, count, self.left - floor)
            if misses >= _MISSES_BEFORE_FULL or self.left <= floor:
                break
        return considered

    def _take(self, piece: Piece, count: int, allowance: int) -> bool:
        key = _key(piece)
        if key not in self._blocks:
            self._blocks[key] = block_of(self._tree, piece)
        block, shown = self._blocks[key], self._shown.get(key, {})
        cost = 0 if shown else _BLOCK_TOKENS + count_tokens(visible(_label(piece)))
        rows: dict[int, str] = {}
        fits = True
        anywhere = self._visible(piece)
        essential = set(piece.rows[: piece.least])
        for number, row, tokens in _priced(block, [n for n in piece.rows[:count] if n not in anywhere]):
            neighbours = sum(n in shown or n in rows for n in (number - 1, number + 1))
            price = tokens + _GAP_TOKENS * (1 - neighbours)
            if cost + price <= allowance:
                rows[number] = row
                cost += price
            elif price < _COSTLY_ROW:
                if number in essential:
                    return False
                fits = False
                break
        if rows:
            self._shown[key] = shown | rows
            self.left -= cost
            self.taken.append(Taken(piece, list(rows), cost))
        return fits

    def give_back(self, tokens: int) -> None:
        """Drop the rows that were taken last, worth at least this much."""
        while tokens > 0 and self.taken:
            piece, rows, _ = self.taken[-1]
            shown = self._shown[_key(piece)]
            tokens -= count_tokens(visible(shown.pop(rows.pop())) + "\n")
            if not rows:
                self.taken.pop()
            elif rows[-1] in piece.rows[: piece.least - 1]:
                tokens = max(tokens, 1)  # what is left of the piece is not worth showing

    def _visible(self, piece: Piece) -> set[int]:
        """A document's lines are shown once, whether as a match or as a passage."""
        keys = [_key(piece)] if piece.patch else [(piece.path, kind) for kind in (None, ALWAYS, PASSAGE)]
        return {number for key in keys for number in self._shown.get(key, ())}

    def shown(self, piece: Piece) -> list[int]:
        shown = self._visible(piece)
        return [number for number in piece.rows if number in shown]

    def blocks(self) -> list[tuple[Block, dict[int, str], list[Piece]]]:
        """Each block that has rows, with the pieces that asked for them, in the order first taken."""
        pieces: dict[_Key, dict[int, Piece]] = {}
        for piece, _, _ in self.taken:
            pieces.setdefault(_key(piece), {})[id(piece)] = piece
        return [(self._blocks[key], self._shown[key], list(asked.values())) for key, asked in pieces.items()]
