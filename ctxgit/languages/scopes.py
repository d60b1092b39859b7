"""Lexical scopes of one file, and turning the names used in them into chains that stand alone."""

from bisect import bisect_right, insort
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from ctxgit.languages.nesting import ARGUMENTS, OVERRIDDEN, nested
from ctxgit.model import CLASS, FREE, FUNCTION, NAME, TYPE_KINDS, VARIABLE, WILDCARD, Chain

# Roots that exist only while a file is read. Ids aren't known until its last namesake is seen.
LOCAL = "local"  # takes a name, still to be looked up in the scopes around its use
DEFINED = "defined"  # takes a definition's index

MAX_CHAIN = 40
_MAX_SUBSTITUTIONS = 30
_VISIBLE_FROM = attrgetter("visible_from")


class ScopeRules(NamedTuple):
    """Where languages differ on what a bare name means."""

    # Where a class's members need no receiver: nowhere, in its body but not in its methods, or
    # everywhere in it, inherited ones included.
    bare_members: Literal["nowhere", "body", "everywhere"]
    hoisting: bool  # whether a local hides its namesakes even before it is declared


_ROOTS = dict.fromkeys((*TYPE_KINDS, "namespace"), CLASS) | dict.fromkeys(("variable", "property"), VARIABLE)


class Declaration:
    """One place that gives a name a meaning, or a function a result."""

    __slots__ = ("chain", "position", "resolved", "scope", "typed", "visible_from")

    def __init__(self, chain: Chain, scope: "Scope", position: int, visible_from: int, typed: bool) -> None:
        self.chain = chain
        self.scope = scope  # where, with `position`, the chain's own root is looked up
        self.position = position
        self.visible_from = visible_from
        self.typed = typed  # a stated type outranks what assignments suggest
        self.resolved: Chain | None = None


class Nested(str):
    """A step that holds other chains, whose roots are still to be looked up. Its text is its label."""

    chains: Sequence[Chain]
    scope: "Scope"
    position: int
    resolved: str | None = None


class Definition:
    """A symbol, while its file is still being read."""

    def __init__(self, index: int, name: str, kind: str, parent: "Definition | None") -> None:
        self.index = index
        self.name = name
        self.kind = kind
        self.parent = parent
        self.qualified: str = f"{parent.qualified}.{name}" if parent else name
        self.parameter_types: str | None = None  # set where namesakes are overloads
        self.id = ""
        self.doc: tuple[int, int] | None = None
        self.bases: list[Declaration] = []
        self.values: list[Declaration] = []
        self.parameters: list[Declaration] | None = None  # where other files need their types
        self.members: dict[str, list[Declaration]] = {}
        self.chain: Chain = (DEFINED, str(index))
        self.root = _ROOTS.get(kind, FUNCTION)


class Scope:
    """Its names are visible from byte `start` to byte `end`.

    `kind` is file, class, namespace, function, block, or generic for a definition's type parameters.
    """

    __slots__ = ("depth", "end", "inner_names", "kind", "names", "owner", "parent", "start")

    def __init__(
        self, kind: str, parent: "Scope | None", owner: Definition | None, start: int, end: int
    ) -> None:
        self.kind = kind
        self.parent = parent
        self.owner = owner  # the innermost definition around it
        self.start = start
        self.end = end
        self.depth: int = parent.depth + 1 if parent else 0
        self.names: dict[str, list[Declaration]] = {}
        # The names of every scope but the file's. All of a file's scopes share this list.
        self.inner_names: list[Iterable[str]] = parent.inner_names if parent else []
        if parent:
            self.inner_names.append(self.names)

    def add(self, name: str, declaration: Declaration) -> None:
        earlier = self.names.get(name)
        if earlier is None:
            self.names[name] = [declaration]
        elif declaration.typed or not earlier[-1].typed:
            insort(earlier, declaration, key=_VISIBLE_FROM)

    def enclosing(self, *kinds: str) -> "Scope | None":
        scope: Scope | None = self
        while scope and scope.kind not in kinds:
            scope = scope.parent
        return scope


class NameResolver:
    """Replaces a chain's local root with what the file's scopes say that it stands for."""

    def __init__(self, definitions: list[Definition], rules: ScopeRules, file_scope: Scope) -> None:
        self._definitions = definitions
        self._bare_members, self._hoisting = rules
        self._file_scope = file_scope
        self._inner_names = set[str]().union(*file_scope.inner_names)

    def resolve(self, chain: Chain, scope: Scope, position: int, depth: int = 0) -> Chain:
        if not chain:
            return ()
        if chain[0] == LOCAL:
            root = self._look_up(chain[1], scope, position, depth)
        elif chain[0] == DEFINED:
            definition = self._definitions[int(chain[1])]
            root = (definition.root, definition.id)
        else:
            root = chain[:2]
        if not root or len(chain) == 2:
            return root
        if len(root) + len(chain) > MAX_CHAIN:
            return ()
        if Nested in map(type, chain):
            steps = list(root)
            for step in chain[2:]:
                if type(step) is not Nested:
                    steps.append(step)
                elif step not in (ARGUMENTS, OVERRIDDEN):
                    steps.append(self._flat(step, depth))
                elif len(steps) > 2:
                    steps[-1] += f"/{self._flat(step, depth)}"
            return tuple(steps)
        return root + chain[2:]

    def _flat(self, step: Nested, depth: int) -> str:
        if step.resolved is None:
            chains = step.chains if depth < _MAX_SUBSTITUTIONS else ()
            parts = [self.resolve(chain, step.scope, step.position, depth + 1) for chain in chains]
            step.resolved = nested(step, parts)
        return step.resolved

    def meaning(self, declaration: Declaration, depth: int = 0) -> Chain:
        if declaration.resolved is None:
            declaration.resolved = ()  # what a cycle finds
            if depth < _MAX_SUBSTITUTIONS:
                declaration.resolved = self.resolve(
                    declaration.chain, declaration.scope, declaration.position, depth + 1
                )
        return declaration.resolved

    def _look_up(self, name: str, scope: Scope, position: int, depth: int) -> Chain:
        enclosing_class = ""
        left_function = False
        if name not in self._inner_names and self._bare_members != "everywhere":
            scope = self._file_scope
        while scope.parent:
            if position < scope.start:
                pass
            elif scope.kind != "class":
                if declarations := scope.names.get(name):
                    # A nested function runs later, so it may see what is declared below it.
                    count = len(declarations)
                    if not (left_function and self._hoisting):
                        count = bisect_right(declarations, position, key=_VISIBLE_FROM)
                    if count:
                        return self.meaning(declarations[count - 1], depth)
                    if self._hoisting:
                        return ()
                left_function = left_function or scope.kind == "function"
            elif self._bare_members == "everywhere" and scope.owner:
                # Members may be inherited from another file, so the linker searches classes.
                enclosing_class = enclosing_class or scope.owner.id
                if name in scope.names:
                    break
            elif self._bare_members == "body" and not left_function:
                count = bisect_right(scope.names.get(name, ()), position, key=_VISIBLE_FROM)
                if count:
                    return self.meaning(scope.names[name][count - 1], depth)
            scope = scope.parent
        if enclosing_class:
            return (FREE, enclosing_class, name)
        if name in scope.names:
            return (NAME, name)
        return (FREE, "", name) if WILDCARD in scope.names else ()
