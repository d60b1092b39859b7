"""What a chain means, for commands that ask about the project's own definitions."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxgit.graph.engine import Engine
from ctxgit.graph.lookups import Recorder
from ctxgit.model import CLASS, FREE, FUNCTION, INSTANCE, MODULE, SUPER, VARIABLE, Chain, Meaning, Meanings


class Value(NamedTuple):
    """`kind` is a chain's root, INSTANCE or SUPER of the class `name`, or "unknown" for all else."""

    kind: str
    path: str  # for a module, its language
    name: str


Values = tuple[Value, ...]

_NAMED = frozenset({CLASS, FUNCTION, VARIABLE, INSTANCE, SUPER, MODULE, FREE})
_UNKNOWN = Value("unknown", "", "")


class Resolver:
    def __init__(self, project: Recorder) -> None:
        self._engine = Engine(project)

    def evaluate(self, path: str, chain: Chain) -> Values:
        """More than one value means that the chain is ambiguous."""
        return _plain(self._engine.values(path, chain))

    def held(self, variable: Value) -> Values:
        """What a variable holds, or a function returns."""
        return _plain(self._engine.held(Meaning(*variable)))

    def files(self, module: Value) -> Sequence[str]:
        return self._engine.files(Meaning(*module))


def _plain(meanings: Meanings) -> Values:
    values = (Value(*each[:3]) if each.kind in _NAMED and each.is_own else _UNKNOWN for each in meanings)
    return tuple(dict.fromkeys(values))
