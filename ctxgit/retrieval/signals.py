"""What the ranking's signals are made of."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from math import log
from typing import TypeVar

Key = TypeVar("Key")

Scores = dict[str, float]  # by path
Signals = dict[str, float]  # by name
Node = tuple[str, str]  # a path, and a symbol's id in it

K1, B = 1.2, 0.75  # BM25's usual constants


def rarity(holders: int, among: int) -> float:
    return log(1 + (max(0, among - holders) + 0.5) / (holders + 0.5))


def relative(
    scores: dict[Key, float], favoured: Collection[Key] | None = None, factor: float = 1.0
) -> dict[Key, float]:
    """Divided by the best favoured one's. A faint best among those must not blow up the others."""
    best = max(scores.values(), default=0.0)
    if favoured is not None:
        best = max(best / 2, max((score for key, score in scores.items() if key in favoured), default=0.0))
    return {key: factor * score / best for key, score in scores.items()} if best else {}


def weigh(signals: Signals, weights: Mapping[str, float]) -> float:
    return sum([value * weights[name] for name, value in signals.items()])


def best_by_file(scores: dict[Node, float]) -> Scores:
    best: Scores = defaultdict(float)
    for (path, _), score in scores.items():
        best[path] = max(best[path], score)
    return best
