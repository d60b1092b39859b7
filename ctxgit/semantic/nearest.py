"""The files and units that are nearest to a task in meaning."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxgit.index.units import Unit
from ctxgit.index.view import View
from ctxgit.semantic.models import Model
from ctxgit.semantic.runtime import embeddings, normalized
from ctxgit.semantic.vectors import current_vectors

_TASK_TOKENS = 128
_TASK_LENGTH = 2000
_WINDOW = 0.3  # of cosine, below the best: what lies further off counts for nothing
_NONSENSE = ("", "xq zvk", "jdhf wpq", "aaa")
_JOINTS = re.compile(r"(?<=[a-z])(?=[A-Z])|_")


class Meaning(NamedTuple):
    """Nearness from 0 to 1, where the nearest of all has 1."""

    files: dict[str, float]
    units: dict[str, dict[Unit, float]]


def nearest(view: View, model: Model, task: str, floor: float) -> Meaning:
    meaning = Meaning({}, {})
    vectors = current_vectors(view, model)
    if not vectors.entries:
        return meaning
    cosines = vectors.matrix() @ _task_vector(model, task)
    if cosines.max() < floor:
        return meaning
    nearness = (1 - (cosines.max() - cosines) / _WINDOW).tolist()
    cards = ((path, unit) for path, entry in vectors.entries.items() for unit in entry.units)
    for (path, unit), value in zip(cards, nearness, strict=True):
        if value > 0:
            meaning.files[path] = max(meaning.files.get(path, 0.0), value)
            if unit:
                meaning.units.setdefault(path, {})[Unit(*unit)] = value
    return meaning


def _task_vector(model: Model, task: str) -> NDArray[np.float32]:
    """A model puts whatever it can't read in one place, near to short names. That direction is taken out."""
    text = _JOINTS.sub(" ", task.strip()[:_TASK_LENGTH])
    parts = dict.fromkeys([text.partition("\n")[0], text])  # so the first line counts for half
    vectors = embeddings(
        model, [model.manifest.task_prefix + part for part in (*parts, *_NONSENSE)], _TASK_TOKENS
    )
    vector, nonsense = np.sum(vectors[: len(parts)], 0), normalized(np.sum(vectors[len(parts) :], 0))
    return normalized(vector - (vector @ nonsense) * nonsense)
