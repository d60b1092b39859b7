"""The files that a task names outright, by a path, a file name or a dotted module name."""

from collections import defaultdict
from collections.abc import Iterator

from ctxgit.index.tree import Tree
from ctxgit.retrieval.query import Query


def named_paths(tree: Tree, query: Query) -> dict[str, float]:
    """Each file's share of a mention: a name that fits several files equally well is split among them."""
    if not query.paths:
        return {}
    by_name = defaultdict(list)
    for path in tree.paths:
        name = path.rpartition("/")[2]
        by_name[name].append(path)
        by_name[name.rpartition(".")[0]].append(path)
    shares: dict[str, float] = {}
    for mention in query.paths:
        for parts, needed in _readings(mention):
            depths = {path: _common_depth(parts, path) for path in by_name.get(parts[-1], ())}
            deepest = max(depths.values(), default=0)
            if deepest >= needed:
                paths = [path for path, depth in depths.items() if depth == deepest]
                shares |= {path: max(shares.get(path, 0), 1 / len(paths)) for path in paths}
                break
    return shares


def _readings(mention: str) -> Iterator[tuple[list[str], int]]:
    """(the parts of a path, how many of the last must agree)"""
    parts = mention.split("/")
    yield parts, 1 if "." in parts[-1] else 2
    if len(parts) == 1:
        names = mention.split(".")
        for count in range(min(len(names), 12), 1, -1):  # `pkg.module.Class.method`
            yield names[:count], 2


def _common_depth(parts: list[str], path: str) -> int:
    folders = path.split("/")[:-1]
    pairs = zip(reversed(parts[:-1]), reversed(folders), strict=False)
    return 1 + next((i for i, (a, b) in enumerate(pairs) if a != b), min(len(parts) - 1, len(folders)))
