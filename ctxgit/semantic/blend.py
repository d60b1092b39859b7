"""Nearness in meaning as one more signal of the learned sum."""

from collections.abc import Mapping

from ctxgit.config import Settings
from ctxgit.index.units import Unit
from ctxgit.index.view import View
from ctxgit.retrieval.files import FileMatch, FileRanker
from ctxgit.retrieval.lexical import UnitWords
from ctxgit.retrieval.query import Query
from ctxgit.retrieval.symbols import UnitMatch
from ctxgit.semantic.models import EMBEDDER, find_model
from ctxgit.text.terms import term_id, terms

SIGNAL = "meaning"
# Each pair is for a task whose words are all in the repository, and for one with none there.
_FILE_WEIGHTS = (1.0, 16.0)
_UNIT_WEIGHTS = (0.15, 3.0)  # beside the best match by words, which has 1
_NEAR_UNITS, _FIRST_UNITS = 30, 2  # of one file


def foreignness(view: View, query: Query) -> float:
    """From 0 to 1: how little of the task's first line the repository's words can speak for."""
    words = set(terms(query.title))
    return (sum(not view.postings(term_id(word)) for word in words) / len(words)) ** 2 if words else 1.0


class MeaningRanker(FileRanker):
    """The signal is there from the start, so the files that it finds get all the others too."""

    def __init__(
        self, view: View, query: Query, weights: Mapping[str, float], settings: Settings, task: str
    ) -> None:
        model = find_model(settings.semantic_model, EMBEDDER)
        from ctxgit.semantic.nearest import nearest  # now that the extra is known to be there

        share, trust = foreignness(view, query), settings.semantic_weight
        file_weight, self._unit_weight = (
            trust * (least + share * (most - least)) for least, most in (_FILE_WEIGHTS, _UNIT_WEIGHTS)
        )
        super().__init__(view, query, {**weights, SIGNAL: file_weight})
        self.meaning = nearest(view, model, task, settings.semantic_floor)
        self._signals[SIGNAL] = self.meaning.files if trust else {}

    def add_near_units(self, files: list[FileMatch]) -> None:
        """Counts their nearness with their words, which is what the symbols are then ranked by."""
        best = (
            max([found.match for file in files for found in self.words[file.path].values()], default=0) or 1
        )
        for file in files if self._unit_weight else ():
            words = self.words[file.path]
            for unit, nearness in self._near_units(file.path).items():
                match, coverage = words.get(unit, (0.0, 0.0))
                words[unit] = UnitWords(match + best * self._unit_weight * nearness**2, coverage)

    def _near_units(self, path: str) -> dict[Unit, float]:
        if units := self.meaning.units.get(path):
            return dict(sorted(units.items(), key=lambda pair: (-pair[1], pair[0]))[:_NEAR_UNITS])
        if path not in self.meaning.files or self.words[path]:
            return {}
        # Only the file as a whole is near, so its first units stand for it.
        unit_terms = self.view.facts(path).unit_terms()
        every = map(unit_terms.unit, range(len(unit_terms.lengths())))
        first = sorted(every, key=lambda unit: (unit.symbol < 0, unit.line))[:_FIRST_UNITS]
        return dict.fromkeys(first, self.meaning.files[path])

    def explained(self, match: UnitMatch) -> UnitMatch:
        nearness = self.meaning.units.get(match.file.path, {}).get(match.unit)
        return match._replace(signals=match.signals | {SIGNAL: nearness}) if nearness else match
