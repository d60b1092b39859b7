"""Ranking in two stages: all files from the search index, then the symbols of the leading files."""

from collections import defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from ctxgit.index.postings import COUNT_BITS, MAX_COUNT
from ctxgit.index.roles import SOURCE
from ctxgit.index.units import Unit
from ctxgit.index.view import View
from ctxgit.retrieval.named_paths import named_paths
from ctxgit.retrieval.query import Query
from ctxgit.retrieval.weights import WEIGHTS
from ctxgit.text.terms import DEFINES, NAMES, PATH, TEXT, term_id, term_ids

LEADING_FILES = 40
_MOST_TELLING_TERMS = 40
_K1, _B = 1.2, 0.75  # BM25's usual constants
_TYPICAL_UNIT_LENGTH = 80

Scores = dict[int, float]  # by file id, or by unit index


class FileMatch(NamedTuple):
    path: str
    score: float
    signals: dict[str, float]  # what each added to the score


class UnitMatch(NamedTuple):
    file: FileMatch
    unit: Unit
    score: float
    strength: float  # how well its own text matches, from 0 to 1 for the best unit


class Ranking(NamedTuple):
    files: list[FileMatch]
    units: list[UnitMatch]
    term_weights: dict[int, float]  # by term id, for finding the telling lines of a long unit


class _Term(NamedTuple):
    text: str
    rarity: float
    weight: float
    in_first_line: bool
    postings: Sequence[int]


def rank(view: View, query: Query, leading: int = LEADING_FILES) -> Ranking:
    terms = _telling_terms(view, query)
    sources = {row.id for row in view.rows.values() if row.role == SOURCE}
    signals = {name: _relative(scores, sources) for name, scores in _file_signals(view, query, terms).items()}
    signals["path named"] = {view.rows[path].id: share for path, share in named_paths(view, query).items()}
    totals = _weighted_sum(view, signals)
    chosen = sorted(totals, key=lambda file: (-totals[file], view.path_of[file]))[:leading]

    units = {file: _score_units(view, view.path_of[file], terms) for file in chosen}
    best = {file: max(scores.values(), default=0.0) for file, scores in units.items()}
    signals["best symbol"] = _relative(best, sources)
    scale = _best_source(best, sources)
    strongest = max(best.values(), default=0.0)

    files, matches = [], []
    for file in chosen:
        parts = {name: WEIGHTS[name] * scores[file] for name, scores in signals.items() if scores.get(file)}
        parts |= _priors(view, file)
        match = FileMatch(view.path_of[file], sum(parts.values()), parts)
        files.append(match)
        matches += [
            UnitMatch(
                match, unit, match.score - WEIGHTS["symbol"] * (best[file] - own) / scale, own / strongest
            )
            for unit, own in units[file].items()
        ]
    files.sort(key=lambda match: (-match.score, match.path))
    matches.sort(key=lambda match: (-match.score, match.file.path, match.unit.line, match.unit.symbol))
    return Ranking(files, matches, {term_id(term.text): term.rarity * term.weight for term in terms})


def _rarity(view: View, postings: Sequence[int]) -> float:
    return log(1 + (len(view.paths) - len(postings) + 0.5) / (len(postings) + 0.5))


def _telling_terms(view: View, query: Query) -> list[_Term]:
    terms = []
    for text, weight in query.terms.items():
        postings = view.postings(term_id(text))
        if postings or view.postings(term_id(text, PATH)):
            terms.append(_Term(text, _rarity(view, postings), weight, text in query.first_line, postings))
    terms.sort(key=lambda term: (not term.in_first_line, -term.rarity * term.weight, term.text))
    return terms[:_MOST_TELLING_TERMS]


def _file_signals(view: View, query: Query, terms: list[_Term]) -> dict[str, Scores]:
    average = sum(row.length for row in view.rows.values()) / (len(view.paths) or 1) or 1
    damping = {row.id: _K1 * (1 - _B + _B * row.length / average) for row in view.rows.values()}
    signals: dict[str, Scores] = {
        name: defaultdict(float) for name in ("text", "first line", "path", "names", "defines")
    }
    text, first_line = signals["text"], signals["first line"]
    for term, rarity, weight, in_first_line, postings in terms:
        for posting in postings:
            file, count = posting >> COUNT_BITS, posting & MAX_COUNT
            score = rarity * count / (count + damping[file])
            text[file] += weight * score
            if in_first_line:
                first_line[file] += score
        for name, field in (("path", PATH), ("names", NAMES)):
            postings = view.postings(term_id(term, field))
            scores, worth = signals[name], weight * _rarity(view, postings) * (1 + in_first_line)
            for posting in postings:
                file, count = posting >> COUNT_BITS, posting & MAX_COUNT
                scores[file] += worth * count / (count + (_K1 if field == PATH else damping[file]))
    for name in query.names:
        postings = view.postings(term_id(name, DEFINES))
        # A word that the whole project uses is no pointer to the one file that happens to define it.
        worth = _rarity(view, postings) * min(_rarity(view, view.postings(term)) for term in _whole(name))
        for posting in postings:
            signals["defines"][posting >> COUNT_BITS] += worth
    return signals


def _whole(name: str) -> list[int]:
    return list(term_ids(name))[-1:] or [term_id(name)]


def _best_source(scores: Scores, sources: set[int]) -> float:
    """What a signal is divided by. A faint best among the sources must not blow up the others' values."""
    best = max((score for file, score in scores.items() if file in sources), default=0.0)
    return max(best, max(scores.values(), default=0.0) / 3) or 1.0


def _relative(scores: Scores, sources: set[int]) -> Scores:
    scale = _best_source(scores, sources)
    return {file: score / scale for file, score in scores.items()}


def _priors(view: View, file: int) -> dict[str, float]:
    row = view.rows[view.path_of[file]]
    size = {"size": WEIGHTS["size"] * log(1 + row.length) / 10}
    return size if row.role == SOURCE else size | {row.role: WEIGHTS[row.role]}


def _weighted_sum(view: View, signals: dict[str, Scores]) -> Scores:
    totals: Scores = defaultdict(float)
    for name, scores in signals.items():
        weight = WEIGHTS[name]
        for file, score in scores.items():
            totals[file] += weight * score
    return {file: total + sum(_priors(view, file).values()) for file, total in totals.items()}


def _score_units(view: View, path: str, terms: list[_Term]) -> dict[Unit, float]:
    unit_terms = view.facts(path).unit_terms()
    lengths = unit_terms.lengths()
    scores: Scores = defaultdict(float)
    for term in terms:
        worth = term.rarity * (term.weight + term.in_first_line)
        for index, count in unit_terms.occurrences(term_id(term.text, TEXT)):
            damping = _K1 * (1 - _B + _B * lengths[index] / _TYPICAL_UNIT_LENGTH)
            scores[index] += worth * count / (count + damping)
        for index, _ in unit_terms.occurrences(term_id(term.text, NAMES)):
            scores[index] += worth / 2
    return {unit_terms.unit(index): score for index, score in scores.items()}
