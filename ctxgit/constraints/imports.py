"""`forbid_import`, judged on the edges that imports resolve to."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache
from itertools import groupby
from typing import NamedTuple

from ctxgit.constraints.catalog import is_importer
from ctxgit.constraints.findings import Hop
from ctxgit.constraints.globs import module_matcher
from ctxgit.constraints.rules import Ban
from ctxgit.index.tree import Tree
from ctxgit.model import Import

Chain = list[Hop]

_SEPARATORS = r"[./:\\]+"
_MOST_REEXPORTS = 500  # files searched for the way that a name came


class Dependency(NamedTuple):
    line: int
    target: str
    type_only: bool
    reexported: bool  # the import names another file, which passes on a definition of this one


class Imports:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._written = cache(self._read_written)
        self._resolved = cache(self._read_resolved)

    def _read_written(self, path: str) -> list[Import]:
        return self._tree.facts(path).references()[0]

    def _read_resolved(self, path: str) -> list[Dependency]:
        names: dict[tuple[int, str], set[str]] = {}
        for target, uses in self._tree.uses_from(path).items():
            for (name, kind, _), places in uses.items():
                for _, line in places if kind == "import" else ():
                    names.setdefault((line, target), set()).add(name)
        found = []
        for (line, target), taken in sorted(names.items()):
            written = [each for each in self._written(path) if each.line == line]
            if "" not in taken:
                written = [each for each in written if each.name in taken] or written
            type_only = bool(written) and all(each.type_only for each in written)
            found.append(Dependency(line, target, type_only, "" not in taken))
        return found

    def breaches(
        self, ban: Ban, importers: Iterable[str], *, transitive: bool, allow_types: bool
    ) -> Iterator[Chain]:
        """One chain for each line and file that it leads to."""
        is_banned = module_matcher(ban.imported)

        def dependencies(path: str) -> list[Dependency]:
            return [each for each in self._resolved(path) if not (allow_types and each.type_only)]

        def direct(path: str) -> list[Chain]:
            hits = self._one_each(path, [each for each in dependencies(path) if is_banned(each.target)])
            named = {each.line for each in hits if not each.reexported}
            chains = [[Hop(path, each.line, each.target)] for each in hits if not each.reexported]
            chains += [self._reexport(path, each) for each in hits if each.line not in named]
            hit_lines = {each.line for each in hits}
            outside = {
                Hop(path, each.line, each.module)
                for each in self._written(path)
                if each.line not in hit_lines
                and not (allow_types and each.type_only)
                and _is_named(ban, each)
            }
            return chains + [[hop] for hop in sorted(outside)]

        def steps(path: str) -> list[Hop]:
            # A chain through another file under the ban is reported at that file.
            return [
                Hop(path, line, target)
                for line, target, _, reexported in dependencies(path)
                if not (reexported or is_banned(target) or is_importer(ban.importers, target))
            ]

        starts = list(importers)
        onward: dict[str, Chain] = {}
        if transitive:
            reached = list(dict.fromkeys(hop.imports for path in starts for hop in steps(path)))
            arrivals: dict[str, list[Hop]] = {path: [] for path in reached}
            for path in reached:
                for hop in steps(path):
                    if hop.imports not in arrivals:
                        reached.append(hop.imports)
                    arrivals.setdefault(hop.imports, []).append(hop)
            onward = _shortest(
                {path: chains[0] for path in sorted(reached) if (chains := direct(path))}, arrivals
            )
        for path in starts:
            chains = direct(path)
            taken = {(chain[0].line, chain[0].imports) for chain in chains}
            yield from chains
            for hop in steps(path) if onward else ():
                if hop.imports in onward and (hop.line, hop.imports) not in taken:
                    yield [hop, *onward[hop.imports]]

    def _one_each(self, path: str, hits: list[Dependency]) -> list[Dependency]:
        """An import of a package leads to all its files, but is one violation."""
        kept: list[Dependency] = []
        for line, group in groupby(hits, lambda each: each.line):
            written = sum(each.line == line for each in self._written(path))
            kept += sorted(group, key=lambda each: each.reexported)[: written or 1]
        return kept

    def _reexport(self, path: str, dependency: Dependency) -> Chain:
        """The shortest way from the file that the import names to the one that defines what it takes."""
        line, target = dependency.line, dependency.target
        chains = [
            [Hop(path, line, d.target)] for d in self._resolved(path) if d.line == line and not d.reexported
        ]
        seen = {path}
        for chain in chains:
            last = chain[-1].imports
            if last == target:
                return chain
            if last not in seen and len(seen) < _MOST_REEXPORTS:
                seen.add(last)
                chains += [
                    [*chain, Hop(last, d.line, d.target)] for d in self._resolved(last) if not d.reexported
                ]
        return [Hop(path, line, target)]


def _shortest(ends: dict[str, Chain], arrivals: dict[str, list[Hop]]) -> dict[str, Chain]:
    """For each file that leads to one of the ends, the shortest chain that does."""
    chains, queue = dict(ends), list(ends)
    for path in queue:
        for hop in sorted(arrivals[path]):
            if hop.path not in chains:
                chains[hop.path] = [hop, *chains[path]]
                queue.append(hop.path)
    return chains


def _is_named(ban: Ban, written: Import) -> bool:
    """Whether the ban names the module as the import spells it, or a package above it."""
    if written.module.startswith((".", "/")):
        return False
    spellings = {written.module, re.sub(r"^\w+:(?!:)", "", written.module)}  # a scheme is optional

    def fits(name: str) -> bool:
        wanted = re.split(_SEPARATORS, name)
        candidates = [re.split(_SEPARATORS, f"{spelling}.{written.name}") for spelling in spellings]
        return not name.endswith("/") and any(
            len(parts) >= len(wanted) and all(map(fnmatchcase, parts, wanted)) for parts in candidates
        )

    fitting = [name.startswith("!") for name in ban.imported if fits(name.removeprefix("!"))]
    return bool(fitting) and not any(fitting)
