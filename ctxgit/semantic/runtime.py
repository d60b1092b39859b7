"""Running a model.

Each text runs alone. In a batch, its result would depend on its companions, through padding and 8-bit
scaling, and then an updated index would differ from a fresh one.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from ctxgit.errors import CtxError
from ctxgit.semantic.models import GRAPH, TOKENIZER, Model, how_to_get

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as the runtime loads

import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as native

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 8
# The runtime's errors have no common base of their own.
_REFUSALS: tuple[type[Exception], ...] = (
    *(OSError, ValueError, RuntimeError),
    *(kind for kind in vars(native).values() if isinstance(kind, type) and issubclass(kind, Exception)),
)


class Unusable(CtxError):
    def __init__(self, name: str, error: Exception) -> None:
        self.cause = str(error).partition("\n")[0][:200]
        super().__init__(f"the model {name} is damaged ({self.cause}); {how_to_get(name)}")


class Runner:
    def __init__(self, model: Model) -> None:
        self._model = model
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # texts run side by side instead
        options.log_severity_level = 4
        try:
            self._tokenizer = Tokenizer.from_file(os.path.join(model.folder, TOKENIZER)).compile()
            self._session = onnxruntime.InferenceSession(
                os.path.join(model.folder, GRAPH), options, providers=["CPUExecutionProvider"]
            )
        except _REFUSALS as error:
            raise Unusable(model.name, error) from None
        self._inputs = {given.name for given in self._session.get_inputs()}

    def _run(self, texts: Sequence[str], most_tokens: int) -> NDArray[Any]:
        texts = [text.encode(errors="replace").decode() for text in texts]  # no lone surrogates
        try:
            tokens = self._tokenizer.encode(
                texts[0] if len(texts) == 1 else texts, padding=None, truncation=Truncation(most_tokens)
            )
            known = {
                "input_ids": tokens.ids,
                "token_type_ids": tokens.type_ids,
                "attention_mask": tokens.attention_mask,
            }
            inputs = {name: np.array([known[name]], np.int64) for name in self._inputs & known.keys()}
            output: NDArray[Any] = self._session.run(None, inputs)[0][0]
        except _REFUSALS as error:
            raise Unusable(self._model.name, error) from None
        return output

    def embed(self, text: str, most_tokens: int) -> NDArray[np.float32]:
        """A vector of length 1."""
        vector = self._run([text], most_tokens)
        if vector.ndim == 2:  # else the graph has pooled its tokens itself
            vector = vector[0] if self._model.manifest.first_token else vector.mean(0)
        return normalized(vector)

    def relevance(self, task: str, passage: str, most_tokens: int) -> float:
        """Of a model with two labels, the last is taken to mean relevant."""
        return float(self._run([task, passage], most_tokens).flat[-1])


def normalized(vector: NDArray[Any]) -> NDArray[np.float32]:
    return np.asarray(vector / (np.linalg.norm(vector) or 1), np.float32)


@lru_cache(2)
def load(model: Model) -> Runner:
    return Runner(model)


def embeddings(model: Model, texts: Sequence[str], most_tokens: int) -> list[NDArray[np.float32]]:
    return _on_all_cores(partial(load(model).embed, most_tokens=most_tokens), texts)


@lru_cache(1)  # `eval` ranks each task for its prompt, and again for its search
def relevances(model: Model, task: str, passages: tuple[str, ...], most_tokens: int) -> list[float]:
    return _on_all_cores(partial(load(model).relevance, task, most_tokens=most_tokens), passages)


def _on_all_cores(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)
