"""Symbols for files that are read without a grammar."""

from collections import Counter

from xxhash import xxh3_64_intdigest

from ctxgit.model import Symbol
from ctxgit.text.decode import split_lines


class SymbolList:
    def __init__(self, text: str) -> None:
        self.lines = split_lines(text)
        self.symbols: list[Symbol] = []
        self._text = text
        self._seen: Counter[str] = Counter()
        self._offset, self._line = 0, 1

    def line_at(self, offset: int) -> int:
        """Quick for offsets near the last one."""
        count = self._text.count
        self._line += count("\n", self._offset, offset) - count("\n", offset, self._offset)
        self._offset = offset
        return min(self._line, len(self.lines))

    def add(
        self,
        id: str,
        kind: str,
        line: int,
        end_line: int,
        *,
        head_end: int = 0,
        parent: int = -1,
        text: str = "",
    ) -> int:
        """Returns its index. Its `text` is its whole lines, unless given."""
        self._seen[id] += 1
        name = id.rpartition(".")[2] or id
        unique = id if self._seen[id] == 1 else f"{id}#{self._seen[id]}"
        text = (text or "\n".join(self.lines[line - 1 : end_line])).replace(name, "", 1)
        hashes = _hash(text.partition("\n")[0]), _hash(text)
        head_end = min(head_end or line, end_line)
        self.symbols.append(Symbol(unique, name, kind, parent, line, end_line, line, head_end, None, *hashes))
        return len(self.symbols) - 1


def _hash(text: str) -> int:
    return xxh3_64_intdigest("".join(text.split()).encode(errors="replace"))
