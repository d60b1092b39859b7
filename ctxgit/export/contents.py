"""What an export is made from."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ctxgit.constraints.findings import Violation
from ctxgit.index.view import View
from ctxgit.model import Edge, Symbol, full_id, symbol_at
from ctxgit.retrieval.neighbours import Node, surroundings, with_members

Target = tuple[str, Symbol | None]  # a symbol, or a whole file


class Breach(NamedTuple):
    """A violation's place in the graph."""

    node: Node
    imported: str  # the file that a forbidden import leads to first, if it is one of the graph's
    violation: Violation


class Contents(NamedTuple):
    title: str
    roles: dict[str, str]  # of each file, sorted by path
    symbols: list[tuple[str, Symbol]]
    parents: dict[Node, Node]  # of each symbol: the nearest definition around it that is here, or its file
    edges: list[Edge]
    breaches: list[Breach]
    centre: Node | None  # what it is around
    inside: set[Node]  # the centre and its members

    def forbidden_imports(self) -> set[tuple[str, int, str]]:
        """As an edge's path, line and target's path."""
        return {(b.violation.path, b.violation.line, b.imported) for b in self.breaches if b.imported}


def symbols_and_edges(view: View, target: Target | None) -> tuple[list[tuple[str, Symbol]], list[Edge]]:
    if target:
        return surroundings(view, *target)
    symbols = [(path, symbol) for path in view.sorted_paths for symbol in view.symbols(path)]
    return symbols, [edge for path in view.sorted_paths for edge in view.edges_from(path)]


def gather(view: View, target: Target | None, violations: Sequence[Violation]) -> Contents:
    symbols, edges = symbols_and_edges(view, target)
    paths = {path for path, _ in symbols} | {e.path for e in edges} | {e.target_path for e in edges}
    title, centre, inside = os.path.basename(view.repo.root), None, set()
    if target:
        path, symbol = target
        centre = (path, symbol.id if symbol else "")
        members = with_members(view, *centre) if symbol else {"", *(s.id for s in view.symbols(path))}
        title, inside = full_id(*centre), {(path, member) for member in members}
        paths.add(path)
    else:
        paths.update(violation.path for violation in violations if view.exists(violation.path))
    parents = _parents(view, symbols)
    present = {*parents, *inside, *((edge.path, edge.source) for edge in edges)} if target else set()
    breaches = []
    for violation in violations:
        if violation.path in paths:
            owner = symbol_at(view.symbols(violation.path), violation.line)
            node = (violation.path, owner.id if owner else "")
            imported = next((hop.imports for hop in violation.chain[:1] if hop.imports in paths), "")
            if node in present or not target:
                breaches.append(Breach(node, imported, violation))
    roles = {path: view.rows[path].role for path in sorted(paths)}
    return Contents(title, roles, symbols, parents, edges, breaches, centre, inside)


def _parents(view: View, symbols: list[tuple[str, Symbol]]) -> dict[Node, Node]:
    parents: dict[Node, Node] = {}
    for path, symbol in symbols:  # a definition comes before its members
        siblings, index = view.symbols(path), symbol.parent
        while index >= 0 and (path, siblings[index].id) not in parents:
            index = siblings[index].parent
        parents[path, symbol.id] = (path, siblings[index].id if index >= 0 else "")
    return parents
