"""The code around the focus: what it calls and the types that it uses, as signatures, and its call sites."""

import posixpath
from collections.abc import Iterable, Iterator
from itertools import islice

from ctxgit.graph.linker import expand
from ctxgit.index.roles import SOURCE
from ctxgit.index.tree import Tree
from ctxgit.index.view import View
from ctxgit.languages import is_code
from ctxgit.model import TYPE_KINDS, Edge, Symbol, full_id, symbol_at
from ctxgit.prompt import excerpts
from ctxgit.prompt.excerpts import unique
from ctxgit.prompt.pieces import CALLEE, CALLER, TYPE, Piece
from ctxgit.retrieval.neighbours import Node, implemented

RELATED = 0.5  # the score of a neighbour
_SHORT_DEFINITION = 8  # lines: a constant or a small type says more whole than as a signature
_TYPE_LINES = 30
_SITES_PER_CALLER = 3
_IMPLEMENTATIONS = 2


def used_by(view: View, path: str, numbers: Iterable[int]) -> Iterator[Piece]:
    """What these lines of a file use, in the order of the lines as given."""
    lines = {number: place for place, number in enumerate(numbers)}
    edges = [edge for edge in view.edges_from(path) if edge.line in lines and edge.kind != "import"]
    edges.sort(key=lambda edge: (not edge.certain, edge.kind == "implement", lines[edge.line]))
    for (target_path, target), edge in {(e.target_path, e.target): e for e in edges}.items():
        symbol = view.symbol(target_path, target)
        if symbol and not (target_path == path and symbol.name_line in lines):
            yield _declaration(view, target_path, symbol, f"used by {full_id(path, edge.source)}")
            if edge.kind == "call" and symbol.head_end == symbol.end_line:  # it has no body of its own
                yield from islice(_implementations(view, target_path, symbol), _IMPLEMENTATIONS)


def _implementations(view: View, path: str, method: Symbol) -> Iterator[Piece]:
    for edge in view.edges_to(path, {method.id}):
        if edge.kind == "implement" and (symbol := view.symbol(edge.path, edge.source)):
            yield _declaration(view, edge.path, symbol, f"implements {full_id(path, method.id)}")


def _declaration(view: View, path: str, symbol: Symbol, why: str) -> Piece:
    lines, symbols = view.lines(path), view.symbols(path)
    head = excerpts.signature(symbols, symbol)
    is_type = symbol.kind in TYPE_KINDS
    rows = unique(head, excerpts.summary(lines, symbol))
    is_short = (is_type or symbol.kind == "variable") and symbol.end_line - symbol.line < _SHORT_DEFINITION
    if is_short or not is_code(path):  # a mapper's statement or a table has no signature to stand for it
        rows = unique(rows, range(symbol.line, symbol.end_line + 1))
    elif is_type:
        prose = excerpts.doc_lines(symbol)
        fields = [
            n for n in excerpts.own_lines(symbols, symbol) if n not in prose and _declares(lines[n - 1])
        ]
        index = symbols.index(symbol)
        makers = [s for s in symbols if s.parent == index and s.kind == "constructor"][:2]
        rows = unique(
            rows,
            *(excerpts.signature(symbols, s) for s in makers),
            excerpts.trimmed(lines, fields[:_TYPE_LINES]),
        )
    return Piece(
        path,
        symbol.id,
        TYPE if is_type else CALLEE,
        RELATED,
        why,
        rows,
        len(head),
        min(len(rows), _TYPE_LINES + len(head)),
    )


def _declares(line: str) -> bool:
    """False for a line that only opens or closes a block, whose other end wouldn't be shown."""
    return not line.rstrip().endswith(":") and line.strip() not in ("}", "};", "end")


def users(view: View, node: Node, limit: int | None, graph: Tree | None = None) -> Iterator[Piece]:
    """Call sites and implementations. `graph` is where to ask, if the symbol is no longer in the view."""
    graph = graph or view
    why = f"uses {full_id(*node)}"
    sites = (
        _site(view, edges[0].path, lines, why)
        for edges in _uses_by_user(view, graph, node)
        if (lines := [edge.line for edge in edges if edge.line])
    )
    return islice(sites, limit)


def left_behind(view: View, before: Tree, old_path: str, path: str) -> Iterator[Piece]:
    """The uses of a renamed file that don't lead to its new path."""
    users, following = before.uses_of(old_path), view.uses_of(path)
    for user in sorted(filter(view.exists, users.keys() - following.keys())):
        edges = expand(user, before.symbols(user), old_path, users[user])
        lines = {_in_view(view, before, edge).line for edge in edges} - {0}
        yield from at_lines(view, [(user, line) for line in sorted(lines)], f"uses {old_path}")


def at_lines(view: View, places: Iterable[tuple[str, int]], why: str) -> Iterator[Piece]:
    for path, line in places:
        if view.exists(path) and line <= len(view.lines(path)):
            yield _site(view, path, [line], why)


def _uses_by_user(view: View, graph: Tree, node: Node) -> Iterator[list[Edge]]:
    def nearness(path: str) -> tuple[bool, int, str]:
        shared = len(posixpath.commonpath([path, node[0]]))
        return view.rows[path].role != SOURCE, -shared, path

    for path, symbol_id in (node, *implemented(graph, node)):
        unwanted = ("import", "type") if (path, symbol_id) == node else ("import", "type", "implement")
        found = graph.users_of(path, {symbol_id})
        for user in sorted(filter(view.exists, found), key=nearness):
            by_source: dict[str, list[Edge]] = {}
            for edge in sorted(expand(user, graph.symbols(user), path, found[user])):
                if edge.kind not in unwanted and (edge.path, edge.source) != node:
                    by_source.setdefault(edge.source, []).append(_in_view(view, graph, edge))
            yield from by_source.values()


def _in_view(view: View, graph: Tree, edge: Edge) -> Edge:
    """The edge at its line's present place; at line 0 if that line has been edited."""
    old, new = graph.lines(edge.path), view.lines(edge.path)
    if old is new:
        return edge
    same = [n for n, line in enumerate(new, 1) if line == old[edge.line - 1]]
    return edge._replace(line=min(same, key=lambda n: abs(n - edge.line), default=0))


def _site(view: View, path: str, numbers: list[int], why: str) -> Piece:
    lines, symbols = view.lines(path), view.symbols(path)
    user = symbol_at(symbols, numbers[0])
    sites = [excerpts.statement(lines, number) for number in numbers]
    head = excerpts.signature(symbols, user) if user else []
    first = unique(sites[0], [user.name_line] if user else [])
    enough = unique(first, *sites[:_SITES_PER_CALLER], head)
    rows = unique(enough, *sites)
    return Piece(path, user.id if user else "", CALLER, RELATED, why, rows, len(first), len(enough))
