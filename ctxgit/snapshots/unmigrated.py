"""The places that still use a symbol as it was before the refactor."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from ctxgit.graph.engine import Engine
from ctxgit.graph.lookups import Recorder, TooDeep
from ctxgit.graph.resolver import Resolver, Value, Values
from ctxgit.index.overlay import Overlay
from ctxgit.index.view import View
from ctxgit.languages import arity
from ctxgit.model import CLASS, FUNCTION, MODULE, VARIABLE, Chain, Import, Symbol, full_id
from ctxgit.snapshots.compare import Definition, Pair, bare, has_new_signature, signature
from ctxgit.snapshots.haunted import GONE, haunt, with_aliases
from ctxgit.snapshots.overloads import none_left_fits
from ctxgit.snapshots.records import Site
from ctxgit.snapshots.versions import Version, version_in

_IMPORT_LINES = 200
_WORD = re.compile(r"\w+")

_Place = tuple[str, str]  # a path, and a symbol's id in it


def unmigrated(
    tree: View | Overlay, old: Mapping[str, Version], new: Mapping[str, Version], pairs: Sequence[Pair]
) -> list[Site]:
    return _Search(tree, old, new, pairs).run()


class _Search:
    def __init__(
        self,
        tree: View | Overlay,
        old: Mapping[str, Version],
        new: Mapping[str, Version],
        pairs: Sequence[Pair],
    ) -> None:
        self._tree = tree
        self._deleted = {path for path in old if not tree.exists(path)}
        # An import of a module spells its file's name, or its folder's.
        self._deleted_words = {
            word for path in self._deleted for word in _WORD.findall(" ".join(path.split("/")[-2:]))
        }
        self._was: dict[_Place, Pair] = {}  # the symbols that are gone or take other arguments, by old id
        self._reshaped: set[_Place] = set()  # what may take other arguments, by present id
        self._rebuilt: set[_Place] = set()  # classes whose constructors changed
        for pair in pairs:
            self._note(pair)
        self._haunted = haunt(tree, old if self._was or self._deleted else {}, new, pairs)
        self._real, self._ghostly = Resolver(Recorder(tree)), Resolver(Recorder(self._haunted))
        self._engine = Engine(Recorder(tree))

    def _note(self, pair: Pair) -> None:
        old, new, change = pair
        reshaped = not old or not new or has_new_signature(old, new)
        for side in (old, new):
            if side and reshaped and arity.is_constructor(side.path, side.symbol):
                self._rebuilt.add((side.path, side.owner))
        if old and new and reshaped:
            self._reshaped.add((new.path, new.symbol.id))
        if old and (change in GONE or reshaped) and (new or not _is_inherited_anyway(old)):
            self._was[old.path, old.symbol.id] = pair

    def run(self) -> list[Site]:
        lines = self._lines_that_use_the_reshaped()
        # Each overlay knows who asks for a name that it binds otherwise than the stored view does.
        overlays = [tree for tree in (self._tree, self._haunted) if isinstance(tree, Overlay)]
        paths = {path for tree in overlays for path in tree.stale} if self._was or self._deleted else set()
        # Linking those files whole would take most of the time, and only a few names matter.
        names = with_aliases(
            self._haunted, paths, {pair.old.symbol.name for pair in self._was.values() if pair.old}
        )
        found = {
            site for path in {*paths, *lines} for site in self._sites(path, lines.get(path, set()), names)
        }
        return sorted(found)

    def _lines_that_use_the_reshaped(self) -> dict[str, set[int]]:
        """It also finds the classes that inherit a changed constructor."""
        found: dict[str, set[int]] = {}
        wanted = self._reshaped | self._rebuilt
        while wanted:
            heirs: set[_Place] = set()
            for path, names in _by_path(wanted).items():
                for source, uses in self._tree.users_of(path, names).items():
                    for (target, kind, _), places in uses.items():
                        found.setdefault(source, set()).update(line for _, line in places)
                        if kind == "inherit" and (path, target) in self._rebuilt:
                            symbols = self._tree.symbols(source)
                            heirs.update((source, symbols[owner].id) for owner, _ in places if owner >= 0)
            wanted = heirs - self._rebuilt
            self._rebuilt |= wanted
        return found

    def _sites(self, path: str, lines: set[int], names: set[str]) -> list[Site]:
        imports, references = self._haunted.facts(path).references()
        uses: list[Site] = []
        for (kind, chain), places in references.items():
            if kind == "fixture":
                uses += self._stale_requests(path, chain, {line for _, line in places})
                continue
            is_named = _last_name(chain[-1]) in names or arity.is_delegation(chain[-1])
            if suspects := [line for _, line in places if is_named or line in lines]:
                for line, count in Counter(suspects).items():
                    uses += self._stale_use(path, line, count, kind, chain)
        taken = [
            site
            for imported in imports
            if _last_name(imported.name) in names
            or not self._deleted_words.isdisjoint(_WORD.findall(f"{imported.module} {imported.name}"))
            for site in self._stale_import(path, imported)
        ]
        # One place to mend is listed once. After a move that is the import; else the uses tell more.
        moved = {site.symbol for site in taken if site.reason == "moved"}
        uses = [site for site in uses if site.symbol not in moved]
        used = {name for site in uses for name in (site.symbol, site.symbol.partition("::")[0])}
        return uses + [site for site in taken if site.symbol not in used]

    def _stale_requests(self, path: str, chain: Chain, lines: set[int]) -> list[Site]:
        """A fixture is asked for by a name that needn't be its function's, and is never imported."""
        ghosts = _definitions(_evaluate(self._ghostly, path, chain))
        pair = self._was.get(ghosts[0][1:]) if ghosts else None
        try:
            if not pair or self._engine.linked(path, chain).targets:
                return []
        except TooDeep:
            return []
        gone = pair if pair.change in GONE else pair._replace(change="renamed")
        return [_gone(path, line, gone) for line in lines]

    def _stale_use(self, path: str, line: int, count: int, kind: str, chain: Chain) -> Iterator[Site]:
        targets = _definitions(_evaluate(self._real, path, chain))
        if not targets:
            ghosts = _definitions(_evaluate(self._ghostly, path, chain))
            pairs = [self._was[place] for ghost in ghosts if (place := ghost[1:]) in self._was]
            if not pairs or len(pairs) < len(ghosts):
                return
            old, new, change = pairs[0]
            if change in GONE and (kind != "implement" or change == "renamed" or ghosts[0].kind == CLASS):
                yield _gone(path, line, pairs[0])
                return
            targets = [Value(FUNCTION, new.path, new.symbol.id)] if new and old and not old.family else []
        elif kind == "call" and (overload := self._lost_overload(path, chain)):
            yield _gone(path, line, overload)
            return
        if kind == "call" and any(t[1:] in self._reshaped or t[1:] in self._rebuilt for t in targets):
            yield from self._misfit(path, line, count, chain, targets)

    def _lost_overload(self, path: str, chain: Chain) -> Pair | None:
        ghosts = _definitions(_evaluate(self._ghostly, path, chain))
        pairs = [pair for ghost in ghosts if (pair := self._was.get(ghost[1:])) and pair.change in GONE]
        is_lost = pairs and len(pairs) == len(ghosts) and none_left_fits(self._engine, path, chain, ghosts)
        return pairs[0] if is_lost else None

    def _stale_import(self, path: str, imported: Import) -> Iterator[Site]:
        chain = (MODULE, imported.module, *filter(None, imported.name.split(".")))
        real = _evaluate(self._real, path, chain)
        for ghost in _evaluate(self._ghostly, path, chain)[:1]:
            pair = self._was.get(ghost[1:])
            if pair and pair.change in GONE and not _definitions(real):
                yield _gone(path, self._line_of(path, imported), pair)
            elif ghost.kind == MODULE and not real:
                for file in self._deleted.intersection(self._ghostly.files(ghost)):
                    yield Site(path, imported.line, file, "removed", None)

    def _line_of(self, path: str, imported: Import) -> int:
        """That of its name, in a statement of several lines."""
        lines = self._tree.lines(path)[imported.line - 1 : imported.line + _IMPORT_LINES]
        word = re.compile(rf"(?<![\w$]){re.escape(imported.name)}(?![\w$])")
        offset = next((offset for offset, text in enumerate(lines) if word.search(text)), 0)
        return imported.line + (0 if imported.name == "default" else offset)

    def _misfit(
        self, path: str, line: int, count: int, chain: Chain, targets: Sequence[Value]
    ) -> Iterator[Site]:
        is_construction = targets[0].kind == CLASS
        callees = self._constructors(targets[0]) if is_construction else self._overloads(targets)
        receivers = _evaluate(self._ghostly, path, chain[:-1]) if len(chain) > 2 else ()
        on_class = not is_construction and any(receiver.kind == CLASS for receiver in receivers)
        read = [
            arity.read_signatures(each.path, each.version.lines(), each.symbol, on_class=on_class)
            for each in callees
        ]
        if not read or not all(read):
            return
        name = arity.spelled_name(path, _last_name(chain[-1]))
        calls = arity.read_calls(path, self._tree.lines(path), line, name)
        misfits = sum(
            call is not None and not any(arity.fits(overload, call) for each in read for overload in each)
            for call in calls
        )
        # The line may also hold calls of a namesake, and we can't tell which is which.
        if misfits > max(0, len(calls) - count):
            named = full_id(*targets[0][1:])
            yield Site(path, line, named, "signature", " or ".join(map(signature, callees)))

    def _overloads(self, targets: Sequence[Value]) -> list[Definition]:
        found = []
        for _, path, symbol_id in targets:
            if version := version_in(self._tree, path):
                found += [Definition(path, s, version) for s in version.symbols if s.id == symbol_id]
        return found

    def _constructors(self, made: Value) -> list[Definition]:
        version = version_in(self._tree, made.path)
        symbols: Sequence[Symbol] = version.symbols if version else ()
        own = [symbol for symbol in symbols if symbol.id == made.name]
        if not version or not own or arity.may_generate_members(version.lines(), own[0]):
            return []
        if member := arity.inherited_constructor(made.path):
            found = _definitions(_evaluate(self._real, made.path, (CLASS, made.name, member)))
            return self._overloads(found)
        members = [symbol for symbol in symbols if symbol.parent >= 0 and symbols[symbol.parent] is own[0]]
        return [Definition(made.path, s, version) for s in members if arity.is_constructor(made.path, s)]


def _is_inherited_anyway(old: Definition) -> bool:
    """Then its callers reach a base that may lie outside the project."""
    is_method = old.symbol.kind == "method"
    has_default = arity.is_constructor(old.path, old.symbol) and arity.inherited_constructor(old.path)
    return bool(has_default) or (is_method and arity.shows_an_override(old.version.lines(), old.symbol))


@lru_cache(4096)
def _last_name(step: str) -> str:
    return bare(step).partition("/")[0].rpartition(".")[2]


def _evaluate(resolver: Resolver, path: str, chain: Chain) -> Values:
    try:
        return resolver.evaluate(path, chain)
    except TooDeep:
        return ()


def _definitions(values: Values) -> list[Value]:
    return [value for value in values if value.kind in (FUNCTION, CLASS, VARIABLE)]


def _gone(path: str, line: int, pair: Pair) -> Site:
    old, new, change = pair
    return Site(path, line, old.id if old else "", change, new.id if new else None)


def _by_path(places: set[_Place]) -> dict[str, set[str]]:
    grouped: dict[str, set[str]] = {}
    for path, name in places:
        grouped.setdefault(path, set()).add(name)
    return grouped
