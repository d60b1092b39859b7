"""One file's references to its edges."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxgit.graph.lookups import Lookup, Recorder, TooDeep
from ctxgit.graph.resolver import Resolver, Value, Values
from ctxgit.model import CLASS, FUNCTION, MODULE, VARIABLE, Chain, Edge, Import, Project, References, Symbol

# (target's id, edge kind, certain) -> the places of use, as in References
Uses = dict[tuple[str, str, bool], list[tuple[int, int]]]

_Target = tuple[str, str]  # a path, and an id in it

_TARGET_KINDS = {"call": (FUNCTION, VARIABLE, CLASS), "implement": (CLASS, FUNCTION, VARIABLE)}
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
        used = {(target, key[0].partition(".")[0]) for target, found in uses.items() for key in found}
        for imported in imports:
            for target_path, target_id in self._imported(path, imported, used):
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

    def _imported(self, path: str, imported: Import, used: set[_Target]) -> list[_Target]:
        """The module that the import names, and the definition or submodule that it takes from there."""
        try:
            modules = self._resolver.evaluate(path, (MODULE, imported.module))
            return self._taken(path, imported, modules[0], used) if modules else []
        except TooDeep:
            return []

    def _taken(self, path: str, imported: Import, module: Value, used: set[_Target]) -> list[_Target]:
        resolver, root = self._resolver, (MODULE, imported.module)
        files = list(resolver.files(module))
        if imported.name:
            taken = resolver.evaluate(path, (*root, *imported.name.split(".")))
            if taken and taken[0].kind == MODULE and taken == resolver.submodule(module, imported.name):
                files = []
        elif files:
            taken = ()
        else:  # a package with no file of its own brings in as much as is used of it
            names = sorted({name for target, name in used if target != path})
            found = [value for name in names for value in resolver.evaluate(path, (*root, name))]
            taken = tuple(value for value in found if (value.path, value.name) in used)
        definitions = [(value.path, value.name) for value in taken if value.kind in _TARGET_KINDS["call"]]
        files += [file for value in taken if value.kind == MODULE for file in resolver.files(value)]
        files = files or [file for file, _ in definitions]
        return list(dict.fromkeys([*((file, "") for file in files), *definitions]))


def expand(path: str, symbols: Sequence[Symbol], target_path: str, uses: Uses) -> set[Edge]:
    return {
        Edge(path, line, symbols[owner].id if owner >= 0 else "", kind, target_path, target, certain)
        for (target, kind, certain), places in uses.items()
        for owner, line in places
    }
