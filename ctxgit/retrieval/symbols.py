"""Ranking the symbols and chunks of the leading files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from math import log
from typing import NamedTuple

from ctxgit.index.units import CHUNK, Unit
from ctxgit.languages import is_code
from ctxgit.model import TYPE_KINDS, Symbol, symbol_at
from ctxgit.retrieval.files import FileMatch, FileRanker
from ctxgit.retrieval.lexical import UnitWords, share_spelled
from ctxgit.retrieval.signals import Node, Signals, relative, weigh

_STEPS_FROM_ENTRY_POINTS = 2
_FILES_SEARCHED_FOR_QUOTES = 8
_TELLING_QUOTE = 40  # characters
_NO_WORDS = UnitWords(0.0, 0.0)


class UnitMatch(NamedTuple):
    file: FileMatch
    unit: Unit
    score: float
    signals: Signals
    strength: float  # from 0 to 1: how much there is for it, leaving aside its file
    lines: list[int]  # that the task quotes, or that a stack frame is at


class SymbolRanker:
    def __init__(self, ranker: FileRanker, files: list[FileMatch], weights: Mapping[str, float]) -> None:
        self._view, self._words = ranker.view, ranker.words
        self._files = files
        self._weights = weights
        self._spelled = cache(lambda name: share_spelled(name, ranker.query))
        self._best = max([w.match for file in files for w in self._words[file.path].values()], default=0) or 1
        self._quoted = self._find_quotes(ranker.query.quotes)
        self._frame_lines = {(path, line) for path, _, line in ranker.entries.frames if line}
        named, framed = relative(ranker.named), ranker.entries.framed
        entry_points = {
            node: named.get(node, 0) + framed.get(node, 0) for node in named.keys() | framed.keys()
        }
        near = ranker.spreader.widen(entry_points, _STEPS_FROM_ENTRY_POINTS)
        bases = ranker.matching_nodes(sorted({path for path, _ in ranker.implementations.values()}))
        self._pointers: dict[str, dict[Node, float]] = {
            "named": named,
            "qualified name": ranker.qualified,
            "stack frame": framed,
            "implements": {node: bases.get(base, 0) for node, base in ranker.implementations.items()},
            "called by matches": {node: score**0.5 for node, score in relative(ranker.called).items()},
            "near entry points": {node: score**0.5 for node, score in relative(near).items()},
        }
        self._pointed: dict[str, set[str]] = defaultdict(set)
        for scores in self._pointers.values():
            for path, symbol_id in scores:
                self._pointed[path].add(symbol_id)

    def _find_quotes(self, quotes: list[str]) -> dict[str, dict[int, float]]:
        """For each file, the lines that the task quotes, with how telling each quote is."""
        searched = self._files[:_FILES_SEARCHED_FOR_QUOTES] if quotes else []
        texts = {file.path: "\n".join(self._view.lines(file.path)) for file in searched}
        quoted: dict[str, dict[int, float]] = defaultdict(dict)
        for quote in quotes:
            found = {path: offset for path, text in texts.items() if (offset := text.find(quote)) >= 0}
            for path, offset in found.items():
                worth = min(1, len(quote) / _TELLING_QUOTE) / len(found) / texts[path].count(quote) ** 0.5
                quoted[path][texts[path].count("\n", 0, offset) + 1] = worth
        return quoted

    def rank(self, most_of_first_file: int) -> list[UnitMatch]:
        matches = [
            match
            for place, file in enumerate(self._files)
            for match in self._matches(file, round(most_of_first_file / (1 + place / 2)))
        ]
        return sorted(matches, key=lambda m: (-m.score, m.file.path, m.unit.line, m.unit.symbol))

    def _matches(self, file: FileMatch, most: int) -> Iterator[UnitMatch]:
        path = file.path
        symbols, words = self._view.symbols(path), self._words[path]
        best = max([found.match for found in words.values()], default=0) or 1
        by_symbol = {unit.symbol: found.match / best for unit, found in words.items()}
        marked = defaultdict(list)
        for line in sorted({*self._quoted.get(path, ()), *(n for p, n in self._frame_lines if p == path)}):
            marked[symbol.id if (symbol := symbol_at(symbols, line)) else ""].append(line)
        units = dict.fromkeys(sorted(words, key=lambda unit: (-words[unit].match, unit))[: max(2, most)])
        pointed = self._pointed[path] | marked.keys()
        taken = {unit.symbol for unit in units}
        matching = {unit.symbol: unit for unit in words}
        for index, symbol in enumerate(symbols):
            if symbol.id in pointed and index not in taken:
                units[matching.get(index) or Unit(index, symbol.line, symbol.end_line, 0)] = None
        shared = {"file": file.score - self._files[0].score, "crowd": log(1 + len(words)) / 5}
        for unit in units:
            found = words.get(unit, _NO_WORDS)
            symbol = None if unit.symbol == CHUNK else symbols[unit.symbol]
            lines = (
                marked[symbol.id] if symbol else [n for n in marked[""] if unit.line <= n <= unit.end_line]
            )
            signals = shared | {
                "text": found.match / self._best,
                "best in file": found.match / best,
                "first line": found.coverage,
                "quoted": min(1, sum([self._quoted[path].get(line, 0) for line in lines])),
            }
            if symbol:
                signals |= self._symbol_signals(path, symbols, symbol, by_symbol)
            else:
                signals |= {"outside symbols": is_code(path), "length": _length(unit.line, unit.end_line)}
            strength = max([signals.get(name, 0) for name in ("text", "quoted", "stack frame", "implements")])
            signals = {name: value for name, value in signals.items() if value}
            yield UnitMatch(file, unit, weigh(signals, self._weights), signals, strength, lines)

    def _symbol_signals(
        self, path: str, symbols: list[Symbol], symbol: Symbol, matches: dict[int, float]
    ) -> Signals:
        node = (path, symbol.id)
        is_type = symbol.kind in TYPE_KINDS or symbol.kind == "namespace"
        signals = {name: scores[node] for name, scores in self._pointers.items() if node in scores}
        signals |= {
            "name spelled": self._spelled(symbol.name),
            "length": 0 if is_type else _length(symbol.line, symbol.end_line),
            "documented": log(2 + symbol.doc[1] - symbol.doc[0]) / 3 if symbol.doc else 0,
            "type": is_type,
            "variable": symbol.kind == "variable",
        }
        if symbol.parent >= 0:
            parent = symbols[symbol.parent]
            signals["parent named"] = self._pointers["named"].get((path, parent.id), 0)
            signals["parent spelled"] = self._spelled(parent.name)
            signals["parent matches"] = matches.get(symbol.parent, 0)
        return signals


def _length(line: int, end_line: int) -> float:
    return log(1 + end_line - line) / 5
