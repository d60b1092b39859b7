"""Exact token counts, under both cl100k and o200k, with no download."""

import marshal
import os
from collections.abc import Callable
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from io import BufferedReader, BufferedWriter
from typing import Any

_counting_process: tuple[BufferedWriter, BufferedReader] | None = None


@cache
def _counters() -> list[Callable[[str], int]]:
    # The package's own __init__ spends 0.7 s on Python copies of vocabularies that its native module holds.
    package = find_spec("bpe_openai")
    assert package and package.submodule_search_locations
    spec = PathFinder.find_spec("bpe_openai._bindings", package.submodule_search_locations)
    assert spec and spec.loader
    native = module_from_spec(spec)
    spec.loader.exec_module(native)
    return [native.tokenizer_for_encoding(name).count for name in ("cl100k_base", "o200k_base")]


def count_each(texts: list[str]) -> list[int]:
    """The larger of each text's two counts. Markers such as `<|endoftext|>` count as ordinary text."""
    if _counting_process is None:
        return [max([count(text) for count in _counters()]) for text in texts]
    questions, answers = _counting_process
    _send(questions, texts)
    counts: list[int] = _receive(answers)
    return counts


def _send(pipe: BufferedWriter, value: Any) -> None:
    # As one bytes object, since `marshal.load` reads a list from a pipe item by item.
    marshal.dump(marshal.dumps(value), pipe)
    pipe.flush()


def _receive(pipe: BufferedReader) -> Any:
    return marshal.loads(marshal.load(pipe))


def count_tokens(text: str) -> int:
    return count_each([text])[0]


def load_on_another_core() -> None:
    """Count in a child process, which loads the vocabularies while this one finds the code.

    Loading is a third of a prompt's time and holds the GIL, so a thread wouldn't do. Call this only from
    a process that has no threads yet.
    """
    global _counting_process
    if not hasattr(os, "fork"):
        return
    (question_out, question_in), (answer_out, answer_in) = os.pipe(), os.pipe()
    if os.fork():
        os.close(question_out)
        os.close(answer_in)
        _counting_process = open(question_in, "wb"), open(answer_out, "rb")  # noqa: SIM115
        return
    try:
        for descriptor in (0, 1, 2, question_in, answer_out):
            os.close(descriptor)
        _counters()
        with open(question_out, "rb") as questions, open(answer_in, "wb") as answers:
            while questions.peek(1):
                _send(answers, count_each(_receive(questions)))
    finally:
        os._exit(0)
