"""Whether the overloads that are left can take the calls of one that is gone."""

from collections.abc import Sequence

from ctxgit.graph.engine import Engine
from ctxgit.graph.lookups import TooDeep
from ctxgit.graph.resolver import Value
from ctxgit.languages import language_name, load_language
from ctxgit.languages.nesting import ARGUMENTS, MARKS, unnested
from ctxgit.model import Chain, Meaning


def none_left_fits(engine: Engine, path: str, chain: Chain, gone: Sequence[Value]) -> bool:
    """`engine` is that of the project as it is now."""
    mark = chain[-1][-1:]
    if mark not in MARKS:
        return False
    label, arguments = unnested(chain[-1].partition(mark)[2])
    if label != ARGUMENTS or not arguments:
        return False
    rules = load_language(language_name(path)).modules
    # What is gone has no parameters now, so it comes back only as all do: when nothing fits.
    ghost = Meaning(*gone[0])
    try:
        candidates = (*engine.values(path, chain), ghost)
        return ghost in rules.applicable(
            engine, candidates, lambda: [engine.values(path, a) for a in arguments]
        )
    except TooDeep:
        return False
