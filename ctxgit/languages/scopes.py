"""Lexical scopes of one file, and turning the names used in them into chains that stand alone."""

from ctxgit.model import CLASS, FREE, FUNCTION, NAME, TYPE_KINDS, VARIABLE, Chain

# Roots that exist only while a file is read. Ids aren't known until its last namesake is seen.
LOCAL = "local"  # takes a name, still to be looked up in the scopes around its use
DEFINED = "defined"  # takes a definition's index

_MAX_CHAIN = 16
_MAX_SUBSTITUTIONS = 30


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

    @property
    def chain(self) -> Chain:
        return (DEFINED, str(self.index))

    @property
    def root(self) -> str:
        if self.kind in TYPE_KINDS or self.kind == "namespace":
            return CLASS
        return VARIABLE if self.kind in ("variable", "property") else FUNCTION


class Scope:
    """`kind` is file, class, function or block. Its names are visible from byte `start` to byte `end`."""

    __slots__ = ("end", "kind", "names", "owner", "parent", "start")

    def __init__(
        self, kind: str, parent: "Scope | None", owner: Definition | None, start: int, end: int
    ) -> None:
        self.kind = kind
        self.parent = parent
        self.owner = owner  # the innermost definition around it
        self.start = start
        self.end = end
        self.names: dict[str, list[Declaration]] = {}

    def enclosing(self, *kinds: str) -> "Scope | None":
        scope: Scope | None = self
        while scope and scope.kind not in kinds:
            scope = scope.parent
        return scope


class NameResolver:
    """Replaces a chain's local root with what the file's scopes say that it stands for."""

    def __init__(self, definitions: list[Definition], implicit_this: bool) -> None:
        self._definitions = definitions
        self._implicit_this = implicit_this

    def resolve(self, chain: Chain, scope: Scope, position: int, depth: int = 0) -> Chain:
        if not chain:
            return ()
        if chain[0] == LOCAL:
            root = self._look_up(chain[1], scope, position, depth)
        elif chain[0] == DEFINED:
            definition = self._definitions[int(chain[1])]
            root = (definition.root, definition.id)
        else:
            return chain
        return root + chain[2:] if root and len(root) + len(chain) <= _MAX_CHAIN else ()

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
        while scope.parent:
            if position >= scope.start:
                is_class = scope.kind == "class"
                if is_class and self._implicit_this and scope.owner:
                    # Members may be inherited from another file, so the linker searches classes.
                    enclosing_class = enclosing_class or scope.owner.id
                    if name in scope.names:
                        break
                elif name in scope.names and not (is_class and left_function):
                    declaration = _in_force(scope.names[name], position, left_function)
                    if declaration:
                        return self.meaning(declaration, depth)
                left_function = left_function or scope.kind == "function"
            scope = scope.parent
        if not enclosing_class and name in scope.names:
            return (NAME, name)
        return (FREE, enclosing_class, name)


def _in_force(declarations: list[Declaration], position: int, runs_later: bool) -> Declaration | None:
    latest = None
    for declaration in declarations:
        if declaration.visible_from <= position or runs_later:
            if declaration.typed and declaration.chain:
                return declaration
            latest = declaration
    return latest
