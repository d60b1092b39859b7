"""The call graph around a symbol."""

from collections.abc import Callable, Iterable

from ctxgit.index.tree import Tree
from ctxgit.model import Edge, Symbol

Node = tuple[str, str]  # a path, and a symbol's id in it

_NOT_CALLS = ("import", "type")


def with_members(tree: Tree, path: str, symbol_id: str) -> set[str]:
    """A symbol's id, and those of all that is defined inside it."""
    symbols = tree.symbols(path)
    inside: set[int] = set()
    for index, symbol in enumerate(symbols):
        if symbol.id == symbol_id or symbol.parent in inside:
            inside.add(index)
    return {symbols[index].id for index in inside}


def outgoing(tree: Tree, node: Node) -> list[Edge]:
    members = with_members(tree, *node)
    return [edge for edge in tree.edges_from(node[0]) if edge.source in members]


def implemented(tree: Tree, node: Node) -> list[Node]:
    """The methods that this one implements, however indirectly: their callers may reach it."""
    found = [node]
    for path, symbol_id in found:
        for target_path, uses in sorted(tree.uses_from(path).items()):
            for (target, kind, _), places in uses.items():
                owners = (tree.symbols(path)[owner].id for owner, _ in places if owner >= 0)
                if kind == "implement" and symbol_id in owners and (target_path, target) not in found:
                    found.append((target_path, target))
    return found[1:]


def callers(tree: Tree, start: Node, depth: int) -> list[Edge]:
    def step(node: Node) -> Iterable[tuple[Edge, Node]]:
        for edge in tree.edges_to(node[0], {node[1]}):
            yield edge, (edge.path, edge.source)
        for path, base in implemented(tree, node):
            for edge in tree.edges_to(path, {base}):
                if edge.kind == "call":
                    yield edge, (edge.path, edge.source)

    return _walk(start, depth, step)


def implementations(tree: Tree, node: Node) -> list[Edge]:
    """The edges from the methods that fill in this one, if it is an interface's or has no body."""
    symbols = tree.symbols(node[0])
    method = tree.symbol(*node)
    if method is None or method.kind != "method":
        return []
    in_interface = method.parent >= 0 and symbols[method.parent].kind == "interface"
    if not in_interface and method.signature_hash != method.tree_hash:
        return []
    edges = [edge for edge in tree.edges_to(node[0], {node[1]}) if edge.kind == "implement"]
    for edge in edges:  # an abstract class may stand between
        further = tree.edges_to(edge.path, {edge.source})
        edges += [other for other in further if other.kind == "implement" and other not in edges]
    return edges


def callees(tree: Tree, start: Node, depth: int) -> list[Edge]:
    """Going on from an interface's method to its implementations is no further step."""

    def onward(node: Node) -> Iterable[tuple[Edge, Node]]:
        return ((edge, (edge.path, edge.source)) for edge in implementations(tree, node))

    def step(node: Node) -> Iterable[tuple[Edge, Node]]:
        edges = outgoing(tree, node)
        yield from ((edge, (edge.target_path, edge.target)) for edge in edges)
        called = {(edge.target_path, edge.target) for edge in edges if edge.kind == "call"}
        for target in called | ({start} if node == start else set()):
            yield from onward(target)

    return _walk(start, depth, step)


def _walk(start: Node, depth: int, step: Callable[[Node], Iterable[tuple[Edge, Node]]]) -> list[Edge]:
    """The nearest edges first."""
    edges: dict[Edge, None] = {}
    seen, frontier = {start}, [start]
    while frontier and (depth := depth - 1) >= 0:
        reached = [pair for node in frontier for pair in step(node) if pair[0].kind not in _NOT_CALLS]
        edges |= dict.fromkeys(sorted(edge for edge, _ in reached))
        frontier = sorted({node for _, node in reached if node[1]} - seen)
        seen.update(frontier)
    return list(edges)


def surroundings(tree: Tree, path: str, symbol: Symbol | None) -> tuple[list[tuple[str, Symbol]], list[Edge]]:
    """The edges into and out of a symbol or a whole file, and the symbols at their ends."""
    inside = with_members(tree, path, symbol.id) if symbol else {"", *(s.id for s in tree.symbols(path))}
    edges = sorted({*tree.edges_to(path, inside), *(e for e in tree.edges_from(path) if e.source in inside)})
    nodes = {(path, name) for name in inside}
    nodes.update(
        node for edge in edges for node in ((edge.path, edge.source), (edge.target_path, edge.target))
    )
    files = sorted({file for file, _ in nodes})
    return [(file, s) for file in files for s in tree.symbols(file) if (file, s.id) in nodes], edges
