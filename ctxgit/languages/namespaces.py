"""What the languages share whose names live in namespaces that many files add to.

A file binds what it adds under a *shared key*, `@Name.Space.member`, and provides that key to the project.
A bare name that is no local is looked up through *contexts*. A context is a class that exists only in the
bindings: it inherits from the class, or stands for the namespace, whose members are in scope. Its id
continues that of the context around it, which is the order in which the linker searches.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple, Protocol, cast

from tree_sitter import Node

from ctxgit.languages.base import OWN, Modules, Place, nearest
from ctxgit.languages.extractor import Extractor, children
from ctxgit.languages.scopes import LOCAL, MAX_CHAIN, Declaration, Definition, Scope, ScopeRules
from ctxgit.model import FREE, INSTANCE, MODULE, SUPER, WILDCARD, Bindings, Chain, Project, bases_key

CONSTRUCTOR = "<init>"
BASES = f"<bases>{WILDCARD}"  # of a class in several parts. Only such keys may have any number of meanings.
LOADS = f"<loads>{WILDCARD}"  # the files that a file includes or requires
NESTED = "::"  # joins the parts of a qualified name that is looked up in one step

_SHARED = "@"
_NAME = "<name>"  # a class's or context's qualified name
_SEEN_FROM = "\0"
_STEM = re.compile(r"[^/`]*")
_TYPE_ARGUMENTS = re.compile(r"<.*>|\w+(?:\.|::)|\s", re.DOTALL)
_MAX_LOAD_DEPTH = 8

# An expression's inner expression with the steps that lead on from it, or else None with its whole chain.
Link = tuple[Node | None, Chain]
UNKNOWN: Link = (None, ())


def through(inner: Node | None, *steps: str) -> Link:
    return (inner, steps) if inner else UNKNOWN


def extended(chain: Chain, *steps: str) -> Chain:
    return chain and (*chain, *steps)


def qualify(namespace: str, name: str) -> str:
    return f"{namespace}.{name}" if namespace else name


def shared_key(namespace: str, name: str) -> str:
    return _SHARED + qualify(namespace, name.replace(NESTED, "."))


def child_of(node: Node | None, *kinds: str) -> Node | None:
    return next((child for child in node.children if child.type in kinds), None) if node else None


def last_child(node: Node | None) -> Node | None:
    return next(reversed(children(node)), None)


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def plain_type(spelling: str) -> str:
    """As an overload's id spells it."""
    return _TYPE_ARGUMENTS.sub("", spelling)


class Context(NamedTuple):
    id: str
    name: str  # qualified
    owner: Chain = ()  # the class that `this` is an instance of
    members: Scope | None = None  # None where members are shared


class Signature(NamedTuple):
    types: list[str]
    optional: int = 0
    variadic: bool = False

    def steps(self, name: str) -> list[str]:
        """Those that a call of it may take, the fullest first."""
        counts = range(len(self.types), len(self.types) - self.optional - 1, -1)
        return [f"{name}/{count}" for count in (("", *counts) if self.variadic else counts)]

    def exact_step(self, name: str) -> str:
        step = self.steps(name)[0]
        return f"{step}/{','.join(self.types).replace('.', '')}" if self.types else step


class Namespaced(Extractor):
    """Declares locals before it reads their uses, so that it can tell at once whether a name is one."""

    scope_rules = ScopeRules(bare_members="nowhere", hoisting=False)
    optional_semicolons = False

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.written, self.source = source, self.repaired(source)
        self.contexts = {self.file_scope: Context("", "")}
        self._overloads: dict[tuple[Context, str], list[tuple[str, Definition]]] = {}

    @staticmethod
    def repaired(source: bytes) -> bytes:
        """What to parse, where the grammar trips on valid code. Tokens keep their offsets and lines."""
        return source

    def on_restore(self, node: Node) -> None:
        """For the root of a repaired source, so that hashes are of what was written."""
        self.source = self.written

    def link(self, node: Node) -> Link:
        raise NotImplementedError

    def chain(self, node: Node | None) -> Chain:
        steps: Chain = ()
        for _ in range(MAX_CHAIN if node else 0):
            node, part = self.link(cast(Node, node))
            if node is None:
                return extended(part, *steps)
            steps = part + steps
        return ()

    def scopes(self) -> Iterator[Scope]:
        scope: Scope | None = self.scope
        while scope:
            yield scope
            scope = scope.parent

    @property
    def context(self) -> Context:
        scope = self.scope
        while scope not in self.contexts and scope.parent:
            scope = scope.parent
        return self.contexts[scope]

    def in_function(self) -> bool:
        stop = next(scope for scope in self.scopes() if scope.kind == "function" or scope in self.contexts)
        return stop.kind == "function"

    def is_local(self, name: str) -> bool:
        return any(name in scope.names for scope in self.scopes() if scope.parent and scope.kind != "class")

    def named(self, name: str, step: str = "") -> Chain:
        """A bare name. Unless it is a local's, it is looked up as `step`."""
        return (LOCAL, name) if self.is_local(name) else (FREE, self.context.id, step or name)

    def this(self, step: str = INSTANCE) -> Chain:
        return extended(self.context.owner, step)

    def declare_local(self, name: Node | None, chain: Chain, *, typed: bool = True) -> None:
        if name:
            self.declare(self.text(name), self.value(chain, name, typed=typed))

    def fixed(self, chain: Chain, *, typed: bool = False) -> Declaration:
        """For a chain whose root is no local."""
        return Declaration(chain, self.file_scope, 0, 0, typed)

    def bind(self, context: Context, name: str, value: Declaration) -> None:
        """Add a member to a class or namespace."""
        key = name if context.members else shared_key(context.name, name)
        self.declare(key, value, context.members or self.file_scope)

    def bind_overload(self, context: Context, name: str, function: Definition, signature: Signature) -> None:
        """Overloads of one arity are also bound by their types, which an overriding method repeats."""
        function.parameter_types = ",".join(signature.types)
        steps = signature.steps(name)
        for step in steps:
            self.bind(context, step, self.fixed(function.chain))
        rivals = self._overloads.setdefault((context, steps[0]), [])
        rivals.append((signature.exact_step(name), function))
        for step, rival in rivals if len(rivals) == 2 else rivals[2:][-1:]:
            self.bind(context, step, self.fixed(rival.chain))

    def use_overridden(self, context: Context, step: str, name: Node) -> None:
        self.use("implement", extended(context.owner, SUPER, step), name)

    def new_context(self, outer: str, label: str, *, name: str = "", base: Chain = ()) -> str:
        """The id of a context with the members of the namespace `name`, and of the class `base`."""
        context_id = qualify(outer, f"<{label.replace('.', NESTED)}>")
        for key, chain in (
            (f"{context_id}.{_NAME}", (MODULE, name) if name else ()),
            (bases_key(context_id), base),
        ):
            if chain:
                self.declare(key, self.fixed(chain), self.file_scope)
        return context_id

    def enter_namespace(self, node: Node, names: Iterable[str]) -> None:
        context = self.context
        for name in list(names)[:MAX_CHAIN]:
            qualified = qualify(context.name, name)
            context = Context(self.new_context(context.id, name, name=qualified), qualified)
        self.enter(node)
        self.contexts[self.scope] = context

    def enter_class(self, definition: Definition, outer: Context, name: str, *, shared: bool) -> None:
        """For the class just defined. A shared one finds its members in any file, and binds them there."""
        context_id = self.new_context(outer.id, name.rpartition(".")[2], base=definition.chain)
        self.declare(_NAME, self.fixed((MODULE, name)))
        self.contexts[self.scope] = Context(
            context_id, name, definition.chain, None if shared else self.scope
        )

    def share_bases(self, definition: Definition, name: str, bases: Iterable[Declaration]) -> None:
        """Give a part of a class the bases of all its parts."""
        self.file_scope.names.setdefault(shared_key(name, BASES), []).extend(bases)
        definition.bases = [self.fixed((MODULE, OWN + name, BASES))]

    def add_load(self, spelling: str, node: Node) -> None:
        self.add_import(spelling, "", node)
        self.declare_global(LOADS, (MODULE, spelling))


class Namespaces(Modules):
    """A module is a file's path, or a namespace as seen from a file or folder."""

    family: ClassVar[str]  # languages of one family see each other's names

    def locate(self, project: Project, importer: str, spelling: str) -> str | None:
        return spelling.removeprefix(OWN) + _SEEN_FROM + importer

    def files(self, project: Project, module: str) -> Sequence[str]:
        return [] if _SEEN_FROM in module else [module]

    def places(self, project: Project, module: str, name: str) -> Sequence[Place]:
        namespace, origin = split_module(module)
        return [] if name == WILDCARD else self.find(project, origin, namespace, name)

    def member_places(self, project: Project, path: str, key: str) -> Sequence[Place]:
        class_id, _, name = key.rpartition(".")
        for step in self.fallbacks(name):
            if project.binding(path, f"{class_id}.{step}") is not None:
                return [(path, f"{class_id}.{step}")]
        qualified = project.binding(path, f"{class_id}.{_NAME}")
        return self.find(project, path, qualified[0][1], name) if qualified else []

    def find(self, project: Project, origin: str, namespace: str, name: str) -> Sequence[Place]:
        paths = project.providers(self.family, _stem(shared_key(namespace, name)))
        for step in self.fallbacks(name) if paths else ():
            key = shared_key(namespace, step)
            binders = [path for path in paths if project.binding(path, key) is not None]
            if binders and (chosen := self.choose(project, origin, binders, key)):
                return [(path, key) for path in chosen]
        return []

    def fallbacks(self, step: str) -> Sequence[str]:
        """What a step may mean in one class or namespace, before those around it are searched."""
        name, slash, arity = step.partition("/")
        return (step, name + slash, name) if arity.isdigit() else (step,)

    def choose(self, project: Project, origin: str, paths: Sequence[str], key: str) -> Sequence[str]:
        """Which of the files that bind a key are meant."""
        return [origin] if origin in paths else nearest(paths, origin)

    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        return {(self.family, _stem(key)) for key in bindings if key.startswith(_SHARED)}

    def loaded(self, project: Project, origin: str, paths: Sequence[str]) -> list[str]:
        """Those of the paths that `origin` includes or requires, by the fewest steps."""
        for depth in range(1, _MAX_LOAD_DEPTH + 1):
            within = remembered(project, _loaded_within, self, origin, depth)
            if found := sorted(set(paths).intersection(within)):
                return found
        return []


def split_module(module: str) -> tuple[str, str]:
    """A namespace, and where it is seen from."""
    namespace, _, origin = module.rpartition(_SEEN_FROM)
    return namespace, origin


def main_part(paths: Sequence[str], key: str, origin: str) -> Sequence[str]:
    """Of the files that hold parts of one class or namespace, the one named after it, or the nearest."""
    name = _stem(key)[1:].rpartition(".")[2].lower()
    named = [p for p in paths if p.rpartition("/")[2].rpartition(".")[0].replace("_", "").lower() == name]
    return [origin] if origin in (named or paths) else nearest(named or paths, origin)[:1]


class _Remembering(Protocol):
    """The linker's project, which keeps a result along with the questions that it took."""

    def once(self, compute: Callable[..., tuple[str, ...]], *arguments: object) -> tuple[str, ...]: ...


def remembered(
    project: Project, compute: Callable[..., tuple[str, ...]], *arguments: Hashable
) -> tuple[str, ...]:
    return cast(_Remembering, project).once(compute, project, *arguments)


def _loaded_within(project: Project, modules: Modules, path: str, depth: int) -> tuple[str, ...]:
    if depth == 1:
        files = (modules.locate(project, path, row[1]) for row in project.binding(path, LOADS) or ())
        return tuple(dict.fromkeys((path, *filter(None, files))))
    closer = remembered(project, _loaded_within, modules, path, depth - 1)
    further = (far for near in closer for far in remembered(project, _loaded_within, modules, near, 1))
    return tuple(dict.fromkeys(further))


def _stem(key: str) -> str:
    """Without the number of arguments."""
    return cast(re.Match[str], _STEM.match(key))[0]
