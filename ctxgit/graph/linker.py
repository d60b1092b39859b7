"""One file's references to its edges."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxgit.graph.lookups import Lookup, Recorder, TooDeep
from ctxgit.graph.resolver import Resolver, Values
from ctxgit.model import CLASS, FUNCTION, MODULE, VARIABLE, Chain, Edge, Import, Project, References, Symbol

# (target's id, edge kind, certain) -> the places of use, as in References
Uses = dict[tuple[str, str, bool], list[tuple[int, int]]]

_TARGET_KINDS = {"call": (FUNCTION, CLASS, VARIABLE), "implement": (CLASS, FUNCTION, VARIABLE)}
_TYPE_TARGETS = (CLASS, VARIABLE)


class Links(NamedTuple):
    uses: dict[str, Uses]  # by the target's path
    lookups: set[Lookup]


class Linker:
    def __init__(self, project: Project) -> None:
        self._recorder = Recorder(project)
        self._resolver = Resolver(self._recorder)

    def link(self, path: str, imports: Sequence[Import], references: References) -> Links:
        self._recorder.start_file()
        uses: dict[str, Uses] = {}

        def add(target_path: str, key: tuple[str, str, bool], places: list[tuple[int, int]]) -> None:
            uses.setdefault(target_path, {}).setdefault(key, []).extend(places)

        for (kind, chain), places in references.items():
            targets = self._targets(path, kind, chain)
            for target in targets:
                add(target.path, (target.name, kind, len(targets) == 1), places)
        for imported in imports:
            for target_path, target_id in self._imported(path, imported):
                if target_path != path:
                    add(target_path, (target_id, "import", True), [(-1, imported.line)])
        return Links(uses, self._recorder.asked)

    def _targets(self, path: str, kind: str, chain: Chain) -> Values:
        try:
            values = self._resolver.evaluate(path, chain)
            if kind == "call" and len(values) == 1 and values[0].kind == VARIABLE:
                # `alias = function`: the call goes to the function.
                aliased = tuple(v for v in self._resolver.held(values[0]) if v.kind in (FUNCTION, CLASS))
                values = aliased or values
        except TooDeep:
            return ()
        # A type and a value may share a name.
        for wanted in _TARGET_KINDS.get(kind, _TYPE_TARGETS):
            if found := tuple([value for value in values if value.kind == wanted]):
                return found
        return ()

    def _imported(self, path: str, imported: Import) -> Iterator[tuple[str, str]]:
        """The module that the import names, and the definition or submodule that it takes from there."""
        module = (MODULE, imported.module)
        try:
            taken = (
                self._resolver.evaluate(path, (*module, *imported.name.split("."))) if imported.name else ()
            )
            is_module = any(value.kind == MODULE for value in taken)
            values = taken if is_module else self._resolver.evaluate(path, module) + taken
        except TooDeep:
            return
        for value in values:
            if value.kind == MODULE:
                yield from ((file, "") for file in self._resolver.files(value))
            elif value.kind in (CLASS, FUNCTION, VARIABLE):
                yield value.path, value.name


def expand(path: str, symbols: Sequence[Symbol], target_path: str, uses: Uses) -> set[Edge]:
    return {
        Edge(path, line, symbols[owner].id if owner >= 0 else "", kind, target_path, target, certain)
        for (target, kind, certain), places in uses.items()
        for owner, line in places
    }
