"""Exact token counts, under both cl100k and o200k, with no download."""

from collections.abc import Callable
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec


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


def count_tokens(text: str) -> int:
    """The larger of the two counts. Markers such as `<|endoftext|>` count as ordinary text."""
    return max([count(text) for count in _counters()])
