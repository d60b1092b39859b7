"""Ranking files: all of them cheaply, then the leading ones closely."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from math import exp, log
from typing import NamedTuple

from ctxgit.history.archive import Archive
from ctxgit.index.roles import SOURCE, TEST
from ctxgit.index.units import Unit
from ctxgit.index.view import View
from ctxgit.languages import is_code
from ctxgit.model import TYPE_KINDS, Symbol
from ctxgit.retrieval import lexical
from ctxgit.retrieval.entry_points import EntryPoints
from ctxgit.retrieval.intent import asked_for
from ctxgit.retrieval.lexical import UnitWords
from ctxgit.retrieval.past import Past
from ctxgit.retrieval.query import Query
from ctxgit.retrieval.signals import Node, Scores, Signals, best_by_file, relative, weigh
from ctxgit.retrieval.spread import Spreader

_SHORTLIST = 3  # times as many as the leading files
_SEED_FILES = 5
_TESTS_FOLLOWED = 4
_NEWCOMERS = 6  # files that only the graph or history brings in


class FileMatch(NamedTuple):
    path: str
    score: float
    signals: Signals


class FileRanker:
    """What it learns on the way stays in its public attributes, for ranking the symbols."""

    def __init__(self, view: View, query: Query, weights: Mapping[str, float]) -> None:
        self.view = view
        self.query = query
        self.terms = lexical.telling_terms(view, query)
        self.entries = EntryPoints(view, query)
        self.spreader = Spreader(view)
        self.words: dict[str, dict[Unit, UnitWords]] = {}
        self.named: dict[Node, float] = {}
        self.qualified: dict[Node, float] = {}
        self.called: dict[Node, float] = {}
        self.implementations: dict[Node, Node] = {}
        self._weights = weights
        self._asked_for = asked_for(view, query) | self.entries.named_paths(in_title=True).keys()
        self._favoured = {path for path, row in view.rows.items() if row.role == SOURCE} | self._asked_for
        self._signals: dict[str, Scores] = {}

    def rank(self, archive: Archive, in_progress: Collection[str], leading: int) -> list[FileMatch]:
        for name, scores in lexical.file_signals(self.view, self.terms).items():
            self._add_scaled(name, scores)
        self._add_scaled("defines", self.entries.defines)
        self._signals["path named"] = self.entries.named_paths()
        self._signals["stack frame"] = best_by_file(self.entries.framed)
        past = Past(archive)
        for name, scores in past.similar(self.query).items():
            self._add_scaled(name, scores, past.trust)
        if not any(self._signals.values()):
            return []

        order = self._rough_order()
        shortlist = {
            *[path for path in order if path in self._favoured][: _SHORTLIST * leading],
            *order[:leading],
        }
        self._signals["in progress"] = dict.fromkeys(in_progress, 1.0)
        self._signals["recent"] = {path: past.trust * score for path, score in past.recency().items()}
        self._add_outer_signals(shortlist, past)
        chosen = [match.path for match in self._ranked(shortlist)[:leading]]
        self._add_inner_signals(chosen)

        tests = [path for path in order if self.view.rows[path].role == TEST][:_TESTS_FOLLOWED]
        linked = self._add_linked_signals(self._ranked(chosen)[:_SEED_FILES], tests, past)
        self._add_outer_signals(linked - shortlist, past)
        newcomers = self._ranked((shortlist | linked).difference(chosen))[:_NEWCOMERS]
        chosen += [match.path for match in newcomers]
        self._add_inner_signals(chosen)
        return self._ranked(chosen)

    def _add_scaled(self, name: str, scores: Scores, factor: float = 1.0) -> None:
        present = {path: score for path, score in scores.items() if path in self.view.paths}
        scaled = self._signals[name] = relative(present, self._favoured, factor)
        # A test repeats the words of its subject and adds its own, which is no reason to rank it higher.
        for path in [
            path for path, score in scaled.items() if score > 1 and self.view.rows[path].role == TEST
        ]:
            scaled[path] = 1.0

    def _rough_order(self) -> list[str]:
        totals: Scores = defaultdict(float)
        for name, scores in self._signals.items():
            weight = self._weights.get(name, 0.0)
            for path, score in scores.items():
                totals[path] += weight * score
        return sorted(sorted(totals), key=totals.__getitem__, reverse=True)

    def _ranked(self, paths: Iterable[str]) -> list[FileMatch]:
        matches = []
        for path in paths:
            signals = {name: scores[path] for name, scores in self._signals.items() if scores.get(path)}
            matches.append(FileMatch(path, weigh(signals, self._weights), signals))
        return sorted(matches, key=lambda match: (-match.score, match.path))

    def _add_outer_signals(self, paths: Collection[str], past: Past) -> None:
        """Those that need no look inside a file."""
        most = max([term.rarity for term in self.terms], default=0) or 1
        for path in paths:
            role = self.view.rows[path].role
            values = {
                "inside name": min(1.5, lexical.inside_name(path, self.terms) / most),
                "folder name": lexical.share_spelled(path.rpartition("/")[0].rpartition("/")[2], self.query),
                "churn": past.churn(path),
            }
            if path in self._asked_for:
                values["asked for"] = 1.0
            elif role != SOURCE:
                values[role] = 1.0
            for name, value in values.items():
                self._signals.setdefault(name, {})[path] = value

    def _add_inner_signals(self, paths: list[str]) -> None:
        for path in paths:
            if path not in self.words:
                symbols = self.view.symbols(path)
                self.words[path] = lexical.unit_signals(self.view, path, self.terms)
                size = log(1 + sum(map(_body_lines, symbols))) / 7 * is_code(path)
                self._signals.setdefault("functions", {})[path] = size
                self._signals.setdefault("not code", {})[path] = (
                    not is_code(path) and path not in self._asked_for
                )
                self._note_names(path, symbols if path in self.entries.defines else [])
        self._add_scaled(
            "best symbol", {p: max([w.match for w in self.words[p].values()], default=0) for p in paths}
        )
        self._add_scaled("symbol named", best_by_file(self.named))
        self._signals["qualified name"] = best_by_file(self.qualified)

    def _note_names(self, path: str, symbols: list[Symbol]) -> None:
        for symbol in symbols:
            if worth := self.entries.named(symbol):
                self.named[path, symbol.id] = worth
                if self.entries.is_qualified(symbol):
                    self.qualified[path, symbol.id] = 1.0

    def matching_nodes(self, paths: Iterable[str]) -> dict[Node, float]:
        nodes = {}
        for path in paths:
            symbols = self.view.symbols(path)
            for unit, words in self.words[path].items():
                if unit.symbol >= 0:
                    nodes[path, symbols[unit.symbol].id] = words.match
        return relative(nodes)

    def _add_linked_signals(self, leaders: list[FileMatch], tests: list[str], past: Past) -> set[str]:
        """Returns the files that these signals reach."""
        seeds = {match.path: exp(match.score - leaders[0].score) for match in leaders}
        self.called = self.spreader.widen({node: s**2 for node, s in self.matching_nodes(seeds).items()}, 1)
        self.implementations = self.spreader.implementations(list(seeds))
        self._add_scaled("called by matches", best_by_file(self.called))
        self._signals["imported"] = self.spreader.imported(seeds)
        self._signals["implements"] = best_by_file(
            {node: seeds[base[0]] for node, base in self.implementations.items()}
        )
        self._signals["changes together"] = past.companions(seeds)
        beside_tests = past.companions({path: 1 / place for place, path in enumerate(tests, 1)})
        self._add_scaled("changes with tests", beside_tests, past.trust)
        reached = (self._signals[name] for name in ("called by matches", "implements", "changes with tests"))
        return {path for scores in reached for path in scores if path in self._favoured}


def _body_lines(symbol: Symbol) -> int:
    if symbol.kind in TYPE_KINDS or symbol.kind in ("variable", "namespace"):
        return 0
    docstring = symbol.doc[1] - symbol.doc[0] if symbol.doc and symbol.doc[0] > symbol.line else 0
    return max(0, symbol.end_line - symbol.head_end - docstring)
