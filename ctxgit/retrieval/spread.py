"""Passing relevance along the graph, from the code that matches to the code that it leads to."""

from collections import defaultdict
from functools import cache
from math import log

from ctxgit.index.view import View
from ctxgit.retrieval.signals import Node, Scores

_SEEDS = 12
_MOST_USERS_READ = 30


class Spreader:
    """What everything uses is reached from anywhere, so a file's share shrinks as its users grow."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._uses_from = cache(view.uses_from)
        self._users = cache(view.count_users)
        self._used_by = cache(self._read_used_by)

    def _read_used_by(self, path: str) -> dict[str, set[Node]]:
        symbols = self._view.symbols(path)
        used = defaultdict(set)
        for target_path, uses in self._uses_from(path).items():
            for (target, kind, _), places in uses.items():
                for owner, _ in places if kind != "import" else ():
                    used[symbols[owner].id if owner >= 0 else ""].add((target_path, target))
        return used

    def widen(self, seeds: dict[Node, float], steps: int) -> dict[Node, float]:
        reached: dict[Node, float] = defaultdict(float)
        for _ in range(steps):
            ring: dict[Node, float] = defaultdict(float)
            for node in sorted(seeds, key=lambda node: (-seeds[node], node))[:_SEEDS]:
                targets = self._used_by(node[0])[node[1]] - {node}
                for target in targets:
                    ring[target] += seeds[node] / len(targets) ** 0.5
            for node, score in ring.items():
                reached[node] += score / log(3 + self._users(node[0]))
            seeds = ring
        return reached

    def imported(self, seeds: Scores) -> Scores:
        reached: Scores = defaultdict(float)
        for path, score in seeds.items():
            for target in self._uses_from(path).keys() - {path}:
                reached[target] += score / log(3 + self._users(target))
        return reached

    def implementations(self, paths: list[str]) -> dict[Node, Node]:
        """What each implementation, override or subclass of something in these files is one of."""
        found: dict[Node, Node] = {}
        for path in paths:
            users = self._view.uses_of(path) if self._users(path) <= _MOST_USERS_READ else {}
            for user in users.keys() - {path}:
                for (target, kind, _), places in sorted(users[user].items()):
                    for owner, _ in places if kind in ("implement", "inherit") else ():
                        if owner >= 0:
                            found.setdefault((user, self._view.symbols(user)[owner].id), (path, target))
        return found
