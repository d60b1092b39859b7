"""Which lines of a file stand for a symbol, in the order that they are needed."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from ctxgit.model import TYPE_KINDS, Symbol
from ctxgit.text.terms import term_ids

_LONGEST_SIGNATURE = 16
_DOC_OPENING = 3  # lines: a summary
_LONGEST_PARAGRAPH = 6
_LONGEST_STATEMENT = 8
_TELLING_LINES = 4


def unique(*groups: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(chain(*groups)))


def signature(symbols: Sequence[Symbol], symbol: Symbol) -> list[int]:
    """With the line that names each definition around it."""
    lines = list(range(max(symbol.line, symbol.name_line - _LONGEST_SIGNATURE), symbol.name_line))
    lines += range(symbol.name_line, min(symbol.head_end, symbol.name_line + _LONGEST_SIGNATURE) + 1)
    while symbol.parent >= 0:
        symbol = symbols[symbol.parent]
        lines.append(symbol.name_line)
    return unique(lines)


def doc_lines(symbol: Symbol) -> range:
    return range(symbol.doc[0], symbol.doc[1] + 1) if symbol.doc else range(0)


def summary(lines: Sequence[str], symbol: Symbol) -> Sequence[int]:
    """A symbol's documentation if it is short, and else as far as its first line of words."""
    doc = doc_lines(symbol)
    if len(doc) <= _DOC_OPENING:
        return doc
    worded = (n for n in doc[:_DOC_OPENING] if sum(map(str.isalpha, lines[n - 1])) > 1)
    return range(doc.start, next(worded, doc.start - 1) + 1)


def outline(symbols: Sequence[Symbol], parent: Symbol | None = None) -> list[int]:
    """The signatures of a file's definitions, or of a type's members; not of what functions hold."""
    opened = {symbols.index(parent) if parent else -1}
    lines: list[int] = []
    for index, symbol in enumerate(symbols):
        if symbol.parent in opened:
            lines += signature(symbols, symbol)
            if symbol.kind in TYPE_KINDS or symbol.kind == "namespace":
                opened.add(index)
    return unique(lines)


def own_lines(symbols: Sequence[Symbol], symbol: Symbol) -> list[int]:
    """A symbol's lines, less those of the definitions inside it."""
    index = symbols.index(symbol)
    inner = {n for s in symbols if s.parent == index for n in range(s.first_line, s.end_line + 1)}
    return [n for n in range(symbol.first_line, symbol.end_line + 1) if n not in inner]


def long_doc_tail(lines: Sequence[str], symbol: Symbol, anchors: Sequence[int]) -> set[int]:
    """What a long docstring says after its first paragraph, but for the paragraphs that hold an anchor."""
    paragraphs: list[list[int]] = [[]]
    for number in doc_lines(symbol)[:-1]:
        if any(map(str.isalnum, lines[number - 1])) or (len(paragraphs[-1]) < 2 and len(paragraphs) == 1):
            paragraphs[-1].append(number)
        else:
            paragraphs.append([])
    kept = [rows for rows in paragraphs if rows is paragraphs[0] or any(n in rows for n in anchors)]
    tail = set(doc_lines(symbol)[:-1]).difference(anchors, *(rows[:_LONGEST_PARAGRAPH] for rows in kept))
    return tail if len(tail) > _DOC_OPENING else set()


def nearest_first(numbers: Iterable[int], anchors: Iterable[int]) -> list[int]:
    anchors = sorted(anchors)
    if not anchors:
        return list(numbers)

    def distance(number: int) -> int:
        index = bisect_left(anchors, number)
        return min(abs(number - anchor) for anchor in anchors[max(0, index - 1) : index + 1])

    return sorted(numbers, key=distance)


def telling_lines(lines: Sequence[str], numbers: Iterable[int], weights: Mapping[int, float]) -> list[int]:
    """The few lines that share most with the task."""
    scores = {
        n: sum([weights[term] for term in sorted(weights.keys() & term_ids(lines[n - 1]))]) for n in numbers
    }
    best = sorted(scores, key=lambda n: -scores[n])[:_TELLING_LINES]
    return [n for n in best if scores[n] and scores[n] >= scores[best[0]] / 2]


def statement(lines: Sequence[str], number: int) -> range:
    """A call's line, and those that its arguments run on to."""
    depth = 0
    last = number
    for last in range(number, min(number + _LONGEST_STATEMENT, len(lines) + 1)):
        depth += lines[last - 1].count("(") - lines[last - 1].count(")")
        if depth <= 0:
            break
    return range(number, last + 1)


def trimmed(lines: Sequence[str], numbers: Sequence[int]) -> list[int]:
    """Without blank lines at either end of each run."""
    kept = {n for n in numbers if lines[n - 1].strip()}
    return [n for n in numbers if n in kept or (n - 1 in kept and (n + 1 in kept or n + 2 in kept))]
