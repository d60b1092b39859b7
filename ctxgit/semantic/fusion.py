"""Reciprocal rank fusion of BM25, vectors and graph distance, in place of the learned sum."""

from collections.abc import Collection, Mapping
from math import log

from ctxgit.index.roles import SOURCE
from ctxgit.index.view import View
from ctxgit.retrieval import lexical
from ctxgit.retrieval.files import FileMatch, FileRanker
from ctxgit.retrieval.intent import asked_for
from ctxgit.retrieval.signals import Scores, best_by_file, weigh

_DAMPING = 60  # the method's usual constant
_SCALE = 30  # spreads the scores about as the learned sum does, which the ranking of symbols expects
_SEEDS_OF_EACH = 3
_STEPS = 2
_MOST_FOLLOWED = 12


def fuse(ranker: FileRanker, near: Scores, shares: Mapping[str, float], leading: int) -> list[FileMatch]:
    view = ranker.view
    named = ranker.entries.named_paths()
    pointed = named | best_by_file(ranker.entries.framed)
    favoured = {path for path in view.paths if view.rows[path].role == SOURCE}
    favoured |= asked_for(view, ranker.query) | named.keys()
    by_words = lexical.file_signals(view, ranker.terms)
    orders = {
        "bm25": _order(by_words["text"] or by_words["path"], favoured),
        "vectors": _order(near, favoured),
    }
    seeds = {path: 1.0 for path in pointed if path in favoured}
    for order in orders.values():
        for place, path in enumerate(order[:_SEEDS_OF_EACH], 1):
            seeds[path] = seeds.get(path, 0) + 1 / place
    orders["graph"] = _order(_closeness(view, seeds), favoured)

    signals: dict[str, dict[str, float]] = {}
    for name, order in orders.items():
        for place, path in enumerate(order if shares[name] else ()):
            signals.setdefault(path, {})[name] = _DAMPING / (_DAMPING + place)
    scale = _SCALE / sum(shares.values())
    matches = [FileMatch(path, scale * weigh(found, shares), found) for path, found in signals.items()]
    matches = sorted(matches, key=lambda match: (-match.score, match.path))[:leading]
    for path, _, found in matches:
        # They have no weight here, but a prompt shows a file that only its path brought in.
        found |= {
            name: s[path] for name, s in (("path named", named), ("path", by_words["path"])) if path in s
        }
        if path not in ranker.words:
            ranker.words[path] = lexical.unit_signals(view, path, ranker.terms)
    return matches


def _order(scores: Scores, favoured: Collection[str]) -> list[str]:
    """Source first: a rank can't be weighted down as a score can."""
    return sorted(scores, key=lambda path: (path not in favoured, -scores[path], path))


def _closeness(view: View, seeds: Scores) -> Scores:
    """Fewer steps from a seed come first, along edges either way. Among equals, fewer neighbours do."""
    closeness = {path: _STEPS + weight / (1 + weight) for path, weight in seeds.items()}
    ring = seeds
    for step in range(1, _STEPS + 1):
        reached: Scores = {}
        for path in _order(ring, ring)[:_MOST_FOLLOWED]:
            for other in (view.uses_from(path).keys() | view.uses_of(path).keys()) - closeness.keys():
                reached[other] = reached.get(other, 0) + ring[path] / log(3 + view.count_users(other))
        closeness |= {path: _STEPS - step + weight / (1 + weight) for path, weight in reached.items()}
        ring = reached
    return closeness
