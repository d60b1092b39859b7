"""A second opinion on the leading units, from a cross-encoder that reads each beside the task."""

from ctxgit.config import Settings
from ctxgit.index.units import CHUNK
from ctxgit.index.view import View
from ctxgit.retrieval.files import FileMatch
from ctxgit.retrieval.signals import Scores
from ctxgit.retrieval.symbols import UnitMatch
from ctxgit.semantic.models import RERANKER, find_model

RERANKED = 50
SIGNAL = "reranked"
_WEIGHT = 2.5  # added to the learned sum: alone, such a model ranks code worse
_PAIR_TOKENS = 128
_TASK_LENGTH = 300
_PASSAGE_LENGTH = 800


def rerank(
    view: View, settings: Settings, task: str, files: list[FileMatch], units: list[UnitMatch]
) -> tuple[list[FileMatch], list[UnitMatch]]:
    model = find_model(settings.rerank_model, RERANKER)
    from ctxgit.semantic.runtime import relevances  # now that the extra is known to be there

    leading = units[:RERANKED]
    if not leading:
        return files, units
    question = " ".join(task.split())[:_TASK_LENGTH]
    scores = relevances(model, question, tuple(_passage(view, match) for match in leading), _PAIR_TOKENS)
    least, spread = min(scores), max(scores) - min(scores) or 1
    gains = [(score - least) / spread for score in scores]
    best: Scores = {}
    for match, gain in zip(leading, gains, strict=True):
        best[match.file.path] = max(best.get(match.file.path, 0.0), gain)

    weight = settings.rerank_weight * _WEIGHT
    by_path = {file.path: file for file in files}
    for path, gain in best.items():
        file = by_path[path]
        by_path[path] = FileMatch(path, file.score + weight * gain, file.signals | {SIGNAL: gain})
    raised = [
        match._replace(score=match.score + weight * gain, signals=match.signals | {SIGNAL: gain})
        for match, gain in zip(leading, gains, strict=True)
    ]
    reordered = sorted(raised, key=lambda match: -match.score) + units[RERANKED:]
    return (
        sorted(by_path.values(), key=lambda file: -file.score),
        [match._replace(file=by_path[match.file.path]) for match in reordered],
    )


def _passage(view: View, match: UnitMatch) -> str:
    path, unit = match.file.path, match.unit
    symbol = None if unit.symbol == CHUNK else view.symbols(path)[unit.symbol]
    lines = view.lines(path)[(symbol.first_line if symbol else unit.line) - 1 : unit.end_line]
    words = [path.rpartition("/")[2], symbol.id if symbol else "", *" ".join(lines).split()]
    return " ".join(words)[:_PASSAGE_LENGTH]
