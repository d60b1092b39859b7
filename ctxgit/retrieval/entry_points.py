"""What a task points at outright: paths, symbols' names and stack frames."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from math import log

from ctxgit.index.postings import COUNT_BITS
from ctxgit.index.roles import SOURCE
from ctxgit.index.view import View
from ctxgit.model import Symbol, symbol_at
from ctxgit.retrieval.query import Query
from ctxgit.retrieval.signals import Node, Scores, rarity
from ctxgit.retrieval.traces import Frame
from ctxgit.text.terms import DEFINES, term_id, term_ids

_MOST_FRAMES = 60
_LONGEST_DOTTED_NAME = 12
_INSTALLED = ("/site-packages/", "/dist-packages/", "/node_modules/", "/pkg/mod/", "/lib/python")


class EntryPoints:
    def __init__(self, view: View, query: Query) -> None:
        self._view = view
        self._query = query
        self._name_worth: dict[str, float] = {}  # by the name as spelled
        self.defines: Scores = defaultdict(float)
        self._find_definers()
        self._qualified = {pair for mention in query.paths for pair in pairwise(mention.split("."))}

    def _find_definers(self) -> None:
        view, files = self._view, len(self._view.paths)
        for word, name in self._query.names.items():
            definers = [view.path_of[p >> COUNT_BITS] for p in view.postings(term_id(word.lower(), DEFINES))]
            sources = sum(view.rows[path].role == SOURCE for path in definers) or len(definers)
            if definers:
                # A word that the whole project uses is no pointer to the one file that happens to define it.
                users = [len(view.postings(term)) for term in term_ids(word)][-1:] or [files]
                worth = (
                    rarity(users[0], files) / rarity(0, files) * (1 if name.is_code else 0.5) / sources**0.5
                )
                self._name_worth[word] = worth * (1 + log(name.mentions) / 2) * (1 + name.in_first_line)
                for path in definers:
                    self.defines[path] += self._name_worth[word]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._view.paths:
            name = path.rpartition("/")[2]
            by_name[name].append(path)
            by_name[name.rpartition(".")[0]].append(path)
        return by_name

    def _fitting(self, parts: Sequence[str], needed: int) -> list[str]:
        """The files whose paths share the longest ending with these parts."""
        depths = {path: _common_depth(parts, path) for path in self._by_name.get(parts[-1], ())}
        deepest = max(depths.values(), default=0)
        return sorted(
            path for path, depth in depths.items() if depth == deepest >= min(needed, path.count("/") + 1)
        )

    def named_paths(self, *, in_title: bool = False) -> Scores:
        """A mention that fits several files equally well is split among them."""
        shares: Scores = {}
        framed = {frame.path for frame in self._query.frames}
        for mention in self._query.paths:
            wanted = (
                mention in self._query.title if in_title else not any(p.endswith(mention) for p in framed)
            )
            if wanted:
                paths = next(filter(None, (self._fitting(*reading) for reading in _readings(mention))), [])
                shares |= {path: max(shares.get(path, 0), 1 / len(paths)) for path in paths}
        return shares

    @cached_property
    def frames(self) -> list[tuple[str, Symbol | None, int]]:
        """Those in this project, innermost first, with their symbol and line as the files are now."""
        found = (self._locate(frame) for frame in self._query.frames)
        return list(dict.fromkeys(islice(filter(None, found), _MOST_FRAMES)))

    def _locate(self, frame: Frame) -> tuple[str, Symbol | None, int] | None:
        parts = frame.path.split("/")
        # An installed copy of this project counts; another library's file of the same name doesn't.
        is_installed = any(folder in f"/{frame.path}" for folder in _INSTALLED)
        for path in self._fitting(parts, min(2, len(parts))):
            if is_installed and "/" not in path:
                continue
            symbols = self._view.symbols(path)
            symbol = symbol_at(symbols, frame.line)
            namesakes = [other for other in symbols if other.name == frame.name]
            if namesakes and symbol not in namesakes:  # the trace is from another version
                return path, min(namesakes, key=lambda other: abs(other.line - frame.line)), 0
            return path, symbol, frame.line
        return None

    @cached_property
    def framed(self) -> dict[Node, float]:
        """The innermost frames of the project's own source count most."""
        scores: dict[Node, float] = {}
        depth = 0
        for path, symbol, _ in self.frames:
            scores.setdefault((path, symbol.id if symbol else ""), 1 / (1 + depth / 2))
            depth += self._view.rows[path].role == SOURCE
        return scores

    def named(self, symbol: Symbol) -> float:
        return self._name_worth.get(symbol.name, 0.0)

    def is_qualified(self, symbol: Symbol) -> bool:
        """Whether the task says `Outer.name`."""
        return tuple(symbol.id.partition("(")[0].split(".")[-2:]) in self._qualified


def _readings(mention: str) -> Iterator[tuple[list[str], int]]:
    """(the parts of a path, how many of the last must agree)"""
    parts = mention.split("/")
    yield parts, 1 if "." in parts[-1] else 2
    if len(parts) == 1:
        names = mention.split(".")
        for count in range(min(len(names), _LONGEST_DOTTED_NAME), 1, -1):  # `pkg.module.Class.method`
            yield names[:count], 2


def _common_depth(parts: Sequence[str], path: str) -> int:
    folders = path.split("/")[:-1]
    pairs = zip(reversed(parts[:-1]), reversed(folders), strict=False)
    return 1 + next((i for i, (a, b) in enumerate(pairs) if a != b), min(len(parts) - 1, len(folders)))
