"""What is embedded of a file: a line of plain words for the file, and one for each of its main units.

Sentence models know prose, not syntax, and their time grows with the text. So a card holds a unit's name
and the start of its documentation, or where it has none, the longer names in its code.
"""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ctxgit.index.roles import SOURCE, role_of
from ctxgit.index.tree import Tree
from ctxgit.index.units import CHUNK, Unit
from ctxgit.model import Symbol

CARD_TOKENS = 32
_MOST_WORDS = 24
_MOST_LINES = 40
_LONGEST_LINE = 300
_MOST_CHUNKS = 4
_MOST_UNDOCUMENTED = 40
_MOST_SYMBOLS = 300
_SHORTEST_UNDOCUMENTED = 4  # lines: anything shorter is an accessor or a field

_MARKUP = re.compile(r"https?://\S+|</?\w+>|[@\\]\w+")
_IDENTIFIER = re.compile(r"\w+")
_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\x00-\x7f]+")


class Card(NamedTuple):
    unit: Unit | None  # None for the file as a whole
    text: str


def _words(text: str) -> list[str]:
    return [part if part.isupper() else part.lower() for part in _PARTS.findall(text)]


def file_cards(tree: Tree, path: str) -> list[Card]:
    """Tests, docs and vendored files, most of a repository and seldom the answer, get the first card only."""
    symbols, lines = tree.symbols(path), tree.lines(path)
    unit_terms = tree.facts(path).unit_terms()
    units = [unit_terms.unit(index) for index in range(len(unit_terms.lengths()))]
    if not units:
        return []
    *folders, name = path.split("/")
    place = _words(f"{' '.join(folders[-1:])} {name.rpartition('.')[0] or name}")
    names = (word for symbol in symbols for word in _words(symbol.name))
    cards = [Card(None, _card(place, dict.fromkeys(names) or _prose(lines, 1, len(lines))))]
    if role_of(path) != SOURCE:
        return cards
    if not symbols:
        return cards + [
            Card(u, _card(place, _prose(lines, u.line, u.end_line))) for u in units[:_MOST_CHUNKS]
        ]
    return cards + [Card(unit, _describe(lines, symbols, unit)) for unit in _main_units(symbols, units)]


def _main_units(symbols: list[Symbol], units: list[Unit]) -> list[Unit]:
    longest_first = sorted((u for u in units if u.symbol != CHUNK), key=lambda unit: (-unit.length, unit))
    documented = [unit for unit in longest_first if symbols[unit.symbol].doc]
    others = [
        unit
        for unit in longest_first
        if not symbols[unit.symbol].doc and unit.end_line - unit.line + 1 >= _SHORTEST_UNDOCUMENTED
    ]
    return sorted((documented + others[:_MOST_UNDOCUMENTED])[:_MOST_SYMBOLS] or longest_first[:_MOST_CHUNKS])


def _describe(lines: list[str], symbols: list[Symbol], unit: Unit) -> str:
    symbol = symbols[unit.symbol]
    name = _words(f"{symbols[symbol.parent].name} {symbol.name}" if symbol.parent >= 0 else symbol.name)
    if symbol.doc:
        prose, own = _prose(lines, *symbol.doc), _words(symbol.name)
        return _card(name, prose[len(own) :] if prose[: len(own)] == own else prose)
    identifiers = _IDENTIFIER.findall(_text(lines, symbol.name_line, symbol.end_line))
    # Keywords and throwaway names are single words, in every language.
    telling = (parts for parts in map(_words, identifiers) if len(parts) > 1 or not "".join(parts).isascii())
    return _card(name, dict.fromkeys(word for parts in telling for word in parts if word not in name))


def _text(lines: list[str], first: int, last: int) -> str:
    return "\n".join(line[:_LONGEST_LINE] for line in lines[first - 1 : min(last, first + _MOST_LINES)])


def _prose(lines: list[str], first: int, last: int) -> list[str]:
    return _words(_MARKUP.sub(" ", _text(lines, first, last)))


def _card(name: list[str], words: Iterable[str]) -> str:
    return f"{' '.join(name)}: {' '.join(islice(words, _MOST_WORDS))}".removesuffix(": ")
